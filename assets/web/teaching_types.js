// The data of questions, lessons and sliders. visualizer/export/web/schema.py and marking.py document each field.

/** @typedef {number | Quadtree[]} Quadtree */
/** @typedef {{type: "table", verdicts: number[]}} TableMarking */
/** @typedef {{type: "intervals", starts: number[], verdicts: number[], period: number}} IntervalMarking */
/** @typedef {{type: "grid", center: Pair, tolerance: number, cellSize: number, rows: Quadtree[][]}} GridMarking */

/**
 * @typedef {object} ChoiceForm
 * @property {"choice"} type
 * @property {string[]} texts
 * @property {string[]} keys
 * @property {Pair[]} coordinates
 * @property {boolean} isMultiple
 * @property {number[]} answer
 * @property {number[]} optional
 * @property {number} ringScale
 */

/** @typedef {{labels: string[], maxMagnitude: number}} Fields */
/** @typedef {Fields & {type: "number", unit: string}} NumberForm */
/** @typedef {Fields & {type: "location", initial: number[], decimals: number, keyStep: number}} LocationForm */
/** @typedef {Fields & {type: "axis", initial: number[], handleDistance: number, points: Pair[]}} AxisForm */
/** @typedef {ChoiceForm | NumberForm | LocationForm | AxisForm} AnswerForm */

/**
 * @typedef {object} QuestionSteps
 * @property {number} step
 * @property {RecordedStep} open
 * @property {RecordedStep} hinted
 * @property {RecordedStep} answered
 * @property {RecordedStep | null} paused
 */

/**
 * @typedef {object} Question
 * @property {string} prompt
 * @property {string} given
 * @property {string} hint
 * @property {string} solution
 * @property {string} review
 * @property {AnswerForm} form
 * @property {TableMarking | IntervalMarking | GridMarking} marking
 * @property {[reason: string, review: string][]} feedback
 * @property {number} maxTries
 * @property {QuestionSteps | null} steps
 */

/**
 * @typedef {object} RecordedPractice
 * @property {Question[]} questions
 * @property {string[]} headings
 * @property {string[][]} scores
 * @property {string[][]} results
 * @property {string[]} details
 * @property {string} perfectDetail
 * @property {number} maxReviewRules
 */

/** @typedef {{label: string, values: string[], runs: number[]}} RecordedVariation */
/** @typedef {{title: string, drawing: Drawing}} TitledDrawing */

/**
 * @typedef {object} LessonState
 * @property {number} run
 * @property {number} step
 * @property {number | null} tabIndex
 * @property {string} explanation
 * @property {Record<number, {title: string, charts: TitledDrawing[], note: string} | undefined>} reports
 * @property {{label: string, run: number, step: number}[]} actions
 * @property {Record<string, TitledDrawing>} flowcharts
 * @property {RecordedVariation | null} variation
 */

/**
 * @typedef {object} LessonPage
 * @property {string} title
 * @property {string} counter
 * @property {string[][]} paragraphs
 * @property {LessonState} state
 * @property {Question | null} question
 * @property {LessonState | null} answeredState
 */

/** @typedef {{title: string, pages: LessonPage[]}} RecordedLesson */
