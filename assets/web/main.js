// Decompresses the page's data and starts the player.

/** @returns {Promise<PageData>} */
async function readPageData() {
  const encoded = document.getElementById("page-data")?.textContent ?? "";
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  /** @type {PageData} */
  const data = await new Response(stream).json();
  // JSON encodes NaN as null, which arithmetic would treat as 0.
  data.tables.arrays = data.tables.arrays.map((array) => array.map((value) => value ?? Number.NaN));
  return data;
}

readPageData().then((data) => {
  const player = new Player(data);
  for (const extend of playerExtensions) extend(player);
  document.body.dataset.ready = "";
});
