const { answer } = require("./helper.js");

const descend = (depth) => depth && descend(depth - 1) + 1;
const blocks = [];
let garbage;

const task = require("fs").readFileSync("/dev/stdin", "utf8").trim();
if (task === "c") throw new Error("on purpose");
for (let i = 0; task === "g" && i < 1000; i++) blocks.push(new Array(125000).fill(i));
if (task === "b") {
  blocks.push(new Int32Array(50000000).fill(1));
  for (let i = 0; i < 400; i++) garbage = new Array(125000).fill(i);
}
if (task === "r") descend(1000000);
if (task === "t") new (require("worker_threads").Worker)("", { eval: true });
console.log(answer());
