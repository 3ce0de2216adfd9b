// The page's data. visualizer/export/web/schema.py documents each field, and omits the optional ones at their defaults.

/** @typedef {[number, number]} Pair */
/** @typedef {[left: number, top: number, width: number, height: number]} Rect */

/**
 * @typedef {object} GlyphLayer
 * @property {number[]} vertices
 * @property {number} radius
 * @property {number | null} fill
 * @property {number | null} stroke
 * @property {number} strokeWidth
 * @property {string} [text]
 * @property {number} [textColor]
 * @property {number} [fontSize]
 */

/**
 * @typedef {object} Style
 * @property {"rects" | "ellipses" | "lines" | "polyline" | "path" | "text" | "markers" | "blend" | "union"} kind
 * @property {number} [fill]
 * @property {number} [stroke]
 * @property {number} [strokeWidth]
 * @property {number[]} [dashes]
 * @property {Rect} [clip]
 * @property {string} [text]
 * @property {number} [fontSize]
 * @property {boolean} [isBold]
 * @property {CanvasTextAlign} [align]
 * @property {number} [rotation]
 * @property {number[]} [glyphs]
 * @property {number[]} [colors]
 * @property {boolean} [isDiamond]
 */

/** @typedef {[style: number, opacity: number, geometry: number, parameters: number, layer: number]} Command */

/**
 * @typedef {object} Tables
 * @property {[light: string, dark: string][]} colors
 * @property {GlyphLayer[][]} glyphs
 * @property {Style[]} styles
 * @property {number[][]} arrays The coordinates of a hidden point are NaN.
 * @property {Command[]} commands
 * @property {string[]} strings
 */

/**
 * @typedef {object} Drawing
 * @property {Pair} size
 * @property {number[]} commands
 * @property {Rect} bounds
 * @property {Pair} center
 * @property {Pair} unitsPerPixel
 * @property {number} points
 */

/** @typedef {{scene: Drawing[], linkedPlot: Drawing[]}} RecordedFrame */

/**
 * @typedef {object} TableRow
 * @property {string[]} cells
 * @property {Record<number, string>} [derivations]
 * @property {number[]} [markedColumns]
 * @property {number} [point]
 * @property {boolean} [isFaint]
 * @property {boolean} [isCurrent]
 */

/** @typedef {{type: "note", text: string}} NoteBlock */
/** @typedef {{type: "formula", mathml: string, text: string}} FormulaBlock */
/** @typedef {{type: "table", title: string, header: string[], rows: TableRow[], footnote: string}} TableBlock */
/** @typedef {NoteBlock | FormulaBlock | TableBlock} Block */

/**
 * @typedef {object} PaneStep
 * @property {RecordedFrame[]} frames
 * @property {string} headline
 * @property {string} body
 * @property {number[]} activeLines
 * @property {Block[]} calculation
 * @property {{title: string, drawing: Drawing}[]} charts
 * @property {number} statuses
 */

/** @typedef {{step: number, name: string, counter: string, panes: PaneStep[]}} RecordedStep */
/** @typedef {{title: string, pseudocode: [text: string, indent: number][]}} RecordedPane */

/**
 * @typedef {object} RecordedRun
 * @property {string} title
 * @property {RecordedPane[]} panes
 * @property {RecordedStep[]} steps
 * @property {[step: number, color: number][]} events
 * @property {string[]} pointDescriptions
 * @property {string[]} notes
 */

/**
 * @typedef {object} PageData
 * @property {string} title
 * @property {RecordedRun[]} runs
 * @property {Tables} tables
 * @property {Record<string, string>} text
 * @property {[factor: number, label: string][]} speeds
 * @property {number} [initialRun]
 * @property {RecordedPractice} [practice]
 * @property {RecordedVariation} [variation]
 * @property {RecordedLesson} [lesson]
 */
