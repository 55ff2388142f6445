// The clean-up plan, which the user edits and applies, and the runs that can be undone.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { answer, api, type Model, type Schemas } from "../api";
import { isOn, Pager, paging, Switch } from "../controls";
import { bytes, counted, folderOf, shortened } from "../format";
import { useLibrary } from "../library";
import { Empty, Loaded, useLoad } from "../loading";
import { FoldedReasons } from "../Reasons";
import { Tile } from "../Tile";

/** Only what is on the screen is ever moved. */
const LIMIT = 500;

interface GroupProps {
  models: Model[];
  moves: (model: Model) => boolean;
  choose: (model: Model, move: boolean) => void;
}

function Group({ models, moves, choose }: GroupProps): VNode {
  const roots = useLibrary().status?.roots;
  const kept = models.filter((model) => !moves(model));
  return (
    <section class="card group">
      {models[0] && <Tile model={models[0]} />}
      <ul class="files">
        {models.map((model) => (
          <li key={model.id}>
            <label class="switch">
              <input
                type="checkbox"
                checked={moves(model)}
                disabled={kept.length === 1 && kept[0] === model}
                onChange={(event) => choose(model, event.currentTarget.checked)}
              />
              <span class="file">
                <bdi>{model.name}</bdi>
                <small>{shortened(folderOf(model), roots)}</small>
              </span>
            </label>
            <span class={moves(model) ? "tag move" : "tag"}>{moves(model) ? "move" : "keep"}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

interface PlanProps {
  proposal: Schemas["Proposal"];
  disabled: boolean;
  apply: (groups: Schemas["PlanGroup"][]) => void;
}

function Plan({ proposal, disabled, apply }: PlanProps): VNode {
  const [choices, setChoices] = useState<Record<string, boolean>>({});
  const groups = proposal.groups.map(({ keep, move }) => {
    const [models, moves] = [[...keep, ...move], (model: Model) => choices[model.id] ?? move.includes(model)];
    return { models, moves, keep: models.filter((model) => !moves(model)), move: models.filter(moves) };
  });
  const moving = groups.flatMap((group) => group.move);
  const ids = (models: Model[]) => models.map((model) => model.id);
  const edited = groups
    .filter(({ move }) => move.length > 0)
    .map(({ keep, move }) => ({ keep: ids(keep), move: ids(move) }));
  if (proposal.total === 0) return <Empty title="Nothing to move">No copy can go under these options.</Empty>;
  return (
    <>
      <p class="buttons">
        <button class="primary" disabled={disabled || moving.length === 0} onClick={() => apply(edited)}>
          Move {counted(moving.length, "file")} to quarantine
        </button>
        <small>{bytes(moving.reduce((sum, model) => sum + model.bytes, 0))}</small>
      </p>
      {groups.map(({ models, moves }) => (
        <Group
          key={models[0]?.id}
          models={models}
          moves={moves}
          choose={({ id }, move) => setChoices({ ...choices, [id]: move })}
        />
      ))}
      <Pager total={proposal.total} limit={LIMIT} />
    </>
  );
}

export function Cleanup(): VNode {
  const { settled, change } = useLibrary();
  const [isMoving, setMoving] = useState(false);
  const [unmoved, setUnmoved] = useState<Schemas["Skipped"][]>([]);
  const allow_same = isOn("allow_same");
  const link = isOn("link");
  const reach = { allow_same, any_name: isOn("any_name"), across_folders: isOn("across_folders") };
  const params = { query: { ...reach, link, ...paging(LIMIT) } };
  const proposal = useLoad(
    (signal) => answer(api.GET("/api/cleanup/plan", { params, signal })),
    [location.search, settled],
  );
  const runs = useLoad((signal) => answer(api.GET("/api/cleanup/runs", { signal })), [settled]);

  function move(request: () => Promise<Schemas["Moves"]>, where: string) {
    setMoving(true);
    void change(async () => {
      const { files, skipped } = await request().finally(() => setMoving(false));
      setUnmoved(skipped);
      const rest = skipped.length > 0 ? ` ${counted(skipped.length, "file")} could not be moved.` : "";
      return { text: `Moved ${counted(files, "file")} ${where}.${rest}`, failed: skipped.length > 0 };
    });
  }
  const apply = (groups: Schemas["PlanGroup"][]) =>
    move(
      () => answer(api.POST("/api/cleanup/runs", { body: { allow_same, link, groups } })),
      "to quarantine",
    );
  const undo = (name: string) =>
    move(() => answer(api.POST("/api/cleanup/runs/{name}/undo", { params: { path: { name } } })), "back");

  return (
    <>
      <p class="note">
        Each copy is checked again, and then moved to <code>.akin3d-quarantine</code> in its library folder.
        Nothing is deleted.
      </p>
      {runs.value?.toReversed().map((run) => (
        <p class="card run" key={run.name}>
          <span>
            {counted(run.files, "file")} in quarantine{" "}
            <small>
              {bytes(run.bytes)}, run {run.name}
            </small>
          </span>
          <button disabled={isMoving} onClick={() => undo(run.name)}>
            Undo
          </button>
        </p>
      ))}
      <FoldedReasons files={unmoved} what="could not be moved" />
      <div class="options">
        <Switch name="any_name">
          Also copies with other names <small>A kit may hold one part under two names</small>
        </Switch>
        <Switch name="allow_same">
          Also the same geometry in other files <small>Their colours or print settings may differ</small>
        </Switch>
        <Switch name="across_folders">
          Also copies in different folders <small>A kit may then lose a part</small>
        </Switch>
        <Switch name="link">
          Leave a link in each place <small>Kits stay whole, but an edit may change both files</small>
        </Switch>
      </div>
      <Loaded from={proposal} waiting="Planning">
        {(plan) => (
          <>
            <Plan key={location.search} proposal={plan} disabled={isMoving || proposal.busy} apply={apply} />
            <FoldedReasons files={plan.spared} what="left alone" />
          </>
        )}
      </Loaded>
    </>
  );
}
