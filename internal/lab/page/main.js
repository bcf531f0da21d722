// Sends the learner's lines to the lab, one at a time, and shows the answers.
import { logCommand, startConsole } from "./console.js";
import { showControls } from "./controls.js";
import { startLessons } from "./lessons.js";
import { showStage } from "./stage.js";
import { showTip } from "./tip.js";

/** @import { Answer, Look } from "./view.js" */

const nothing = { topic: "", key: "", target: "", from: 0 };

/** @type {Look} */
let look = nothing;
/** @type {?string} the cursor of the scan under way in the picture */
let cursor = null;
let queue = Promise.resolve();
let waiting = 0;

/**
 * @param {string} line
 * @param {Look} wanted
 * @returns {Promise<Answer>}
 */
async function ask(line, wanted) {
  const response = await fetch("api/run", { method: "POST", body: JSON.stringify({ line, look: wanted }) });
  if (!response.ok) throw new Error(await response.text());
  const answer = await response.json();
  const moved = answer.look.topic !== look.topic || answer.look.key !== look.key;
  cursor = answer.cursor ?? (moved || cursor === "0" ? null : cursor);
  look = answer.look;
  return answer;
}

/**
 * @param {Answer} answer
 * @param {?import("./view.js").Report} before
 */
function draw(answer, before) {
  const inspect = (topic, target) => run(`INSPECT ${topic.toUpperCase()} ${look.key} ${target}`);
  showStage(answer, before, { cursor, inspect });
  showControls(answer, cursor, { run, show });
  document.getElementById("tip").hidden = true;
}

/**
 * @param {() => Promise<void>} task
 * @returns {Promise<void>}
 */
function enqueue(task) {
  waiting++;
  document.body.ariaBusy = "true";
  queue = queue.then(task)
    .catch((error) => logCommand("", [`The lab did not answer: ${error.message}`], true))
    .then(() => (document.body.ariaBusy = String(--waiting > 0)));
  return queue;
}

/**
 * Runs commands, and marks in the picture what they changed.
 * @param {...string} lines
 * @returns {Promise<void>}
 */
function run(...lines) {
  return enqueue(async () => {
    let answer, before;
    for (const typed of lines) {
      const line = typed.replaceAll("{cursor}", cursor ?? "0");
      const previous = answer;
      answer = await ask(line, look);
      logCommand(line, answer.reply, answer.failed);
      // Commands in a row on one picture count as one change.
      if (!before || JSON.stringify(previous.look) !== JSON.stringify(look)) before = answer.before;
    }
    draw(answer, before);
  });
}

/**
 * @param {Partial<Look>} wanted
 * @returns {Promise<void>}
 */
function show(wanted) {
  return enqueue(async () => draw(await ask("", { ...nothing, ...wanted }), null));
}

addEventListener("pointermove", showTip);
addEventListener("pointerdown", showTip);
startConsole(run);
enqueue(async () => startLessons(await (await fetch("api/lessons")).json(), run));
show(nothing);
