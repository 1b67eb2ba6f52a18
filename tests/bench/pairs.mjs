// As pairs.c, with the jsoncompat that is installed in the working directory.
import { readFileSync } from "node:fs";

const folder = `${process.cwd()}/node_modules/jsoncompat`;
const { initSync, check_compat } = await import(`${folder}/jsoncompat_wasm.js`);
initSync({ module: readFileSync(`${folder}/jsoncompat_wasm_bg.wasm`) });

const lines = readFileSync(process.argv[2], "utf8").trim().split("\n");
let best = Infinity;
for (let round = 0; round < 5; round++) {
  const started = performance.now();
  for (let i = 0; i < lines.length; i += 2) {
    check_compat(lines[i], lines[i + 1], "serializer");
    check_compat(lines[i], lines[i + 1], "deserializer");
  }
  best = Math.min(best, performance.now() - started);
}
console.log((best * 1000) / (lines.length / 2));
