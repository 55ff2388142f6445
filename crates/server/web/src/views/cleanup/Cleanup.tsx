// The clean-up, and its runs that can be undone.

import type { VNode } from "preact";
import { answer, api, type Model, type Schemas } from "../../api";
import { bytes, counted, date, shortened, whole } from "../../format";
import { Pager, paging } from "../../parts/controls";
import { FoldedReasons } from "../../parts/Reasons";
import { Empty, Loaded } from "../../parts/states";
import { Cell, useCell } from "../../state/cell";
import { change } from "../../state/changes";
import { useStatus } from "../../state/library";
import { useApi } from "../../state/loading";
import { useChoices, type Group } from "./choices";
import { Plan } from "./Plan";
import { Reach, reworded, useReach } from "./Reach";

/** Only what is on the screen is ever moved. */
const LIMIT = 500;

const isMoving = new Cell(false);
/** The files that the last run or undoing left where they were. */
const unmoved = new Cell<Schemas["Skipped"][]>([]);

async function move(request: () => Promise<Schemas["Moves"]>, where: string): Promise<void> {
  isMoving.set(true);
  await change(async () => {
    const { files, skipped } = await request();
    unmoved.set(skipped);
    const rest = skipped.length > 0 ? ` ${counted(skipped.length, "file")} could not be moved.` : "";
    return { text: `Moved ${counted(files, "file")} ${where}.${rest}`, failed: skipped.length > 0 };
  });
  isMoving.set(false);
}

function Run({ run: { name, files, bytes: length, time, paths } }: { run: Schemas["Run"] }): VNode {
  const { roots } = useStatus();
  const undo = () => answer(api.POST("/api/cleanup/runs/{name}/undo", { params: { path: { name } } }));
  return (
    <div class="card run">
      <details>
        <summary>
          {counted(files, "file")} in quarantine{" "}
          <small>
            {date(time)} · {bytes(length)} · run {name}
          </small>
        </summary>
        <ul class="reasons">
          {paths.map((path) => (
            <li key={path}>
              <bdi>{shortened(path, roots)}</bdi>
            </li>
          ))}
          {files > paths.length && <li>And {whole(files - paths.length)} more</li>}
        </ul>
      </details>
      <button disabled={useCell(isMoving)} onClick={() => void move(undo, "back")}>
        Put back
      </button>
    </div>
  );
}

export function Cleanup(): VNode {
  const [reach, choices, isBusy] = [useReach(), useChoices(), useCell(isMoving)];
  const proposal = useApi("/api/cleanup/plan", reach && { query: { ...reach, ...paging(LIMIT) } });
  const runs = useApi("/api/cleanup/runs", {}).value;
  const { allow_same = false, link = false } = reach ?? {};

  function apply(chosen: Group[]) {
    const ids = (models: Model[]) => models.map(({ id }) => id);
    const groups = chosen.map(({ keep, move }) => ({ keep: ids(keep), move: ids(move) }));
    void move(async () => {
      const moves = await answer(api.POST("/api/cleanup/runs", { body: { allow_same, link, groups } }));
      choices.set(
        chosen.flatMap((group) => group.move),
        undefined,
      );
      return moves;
    }, "to quarantine");
  }
  return (
    <>
      <p class="note">
        Tick the copies to move. Each is checked again, and then moved to <code>.akin3d-quarantine</code> in
        its library folder. Only copies named like “part (1).stl” are suggested, unless you allow more here.
      </p>
      <Reach />
      {runs?.toReversed().map((run) => (
        <Run key={run.name} run={run} />
      ))}
      <FoldedReasons files={useCell(unmoved)} what="could not be moved" />
      <Loaded from={proposal} waiting="Planning">
        {({ total, groups, spared }) => (
          <>
            {total === 0 ? (
              <Empty title="Nothing to move">No copy can go under these options.</Empty>
            ) : (
              <Plan groups={groups} link={link} disabled={isBusy} apply={apply} />
            )}
            <Pager total={total} limit={LIMIT} />
            <FoldedReasons
              files={spared.map((it) => ({ ...it, reason: reworded(it.reason) }))}
              what="left alone"
            />
          </>
        )}
      </Loaded>
    </>
  );
}
