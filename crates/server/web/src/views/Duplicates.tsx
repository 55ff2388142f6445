// Groups of copies, and links between variants.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useTitle } from "../address";
import { answer, api, type Schemas } from "../api";
import { Pager, paging, Tabs } from "../controls";
import { bytes, counted, folderOf, percent, rounded, shortened } from "../format";
import { useLibrary } from "../library";
import { Empty, Loaded, useLoad } from "../loading";
import { FoldedReasons } from "../Reasons";
import { Tile } from "../Tile";
import { Cleanup } from "./Cleanup";
import { Distinct, NotDuplicate } from "./Distinct";

const LIMIT = 60;
const MEMBERS_AT_FIRST = 6;

function Group({ group: { members, wasted_bytes } }: { group: Schemas["Group"] }): VNode {
  const roots = useLibrary().status?.roots;
  const [isWhole, setWhole] = useState(false);
  return (
    <section class="card group">
      {members[0] && <Tile model={members[0].model} />}
      <div>
        <h2>
          {counted(members.length, "copy", "copies")} <small>{bytes(wasted_bytes)} wasted</small>
        </h2>
        <ul class="files">
          {members.slice(0, isWhole ? undefined : MEMBERS_AT_FIRST).map(({ model, copy_of, verdict }) => (
            <li key={model.id}>
              <a class="file" href={`/models/${model.id}`}>
                <bdi>{model.name}</bdi>
                <small>{shortened(folderOf(model), roots)}</small>
              </a>
              {copy_of && (
                <span class="buttons">
                  <span class="tag">{verdict}</span>
                  <a href={`/compare/${copy_of}/${model.id}`}>Compare</a>
                  <NotDuplicate a={copy_of} b={model.id} />
                </span>
              )}
            </li>
          ))}
        </ul>
        {!isWhole && members.length > MEMBERS_AT_FIRST && (
          <button onClick={() => setWhole(true)}>Show all {members.length}</button>
        )}
      </div>
    </section>
  );
}

function Variant({ link }: { link: Schemas["Variant"] }): VNode {
  const { a, b, verdict, mirrored, shared, scale, deviation } = link;
  const facts = [
    Math.abs(scale - 1) > 5e-4 && `${rounded(scale)} × the size`,
    verdict === "near" && `${percent(deviation)} apart`,
    mirrored && verdict !== "mirrored" && "mirror image",
    ["within", "contains", "revised"].includes(verdict) && `${shared.map(percent).join(" and ")} shared`,
  ];
  return (
    <section class="card">
      <h2>
        <span class="verdict">{verdict}</span> <small>{facts.filter(Boolean).join(", ")}</small>
      </h2>
      <div class="pair">
        <Tile model={a} />
        <Tile model={b} />
      </div>
      <div class="buttons">
        <a href={`/compare/${a.id}/${b.id}`}>Compare</a>
        <NotDuplicate a={a.id} b={b.id} />
      </div>
    </section>
  );
}

function Found({ kind }: { kind: Schemas["Kind"] }): VNode {
  const params = { query: { kind, ...paging(LIMIT) } };
  const found = useLoad(
    (signal) => answer(api.GET("/api/duplicates", { params, signal })),
    [useLibrary().settled],
  );
  return (
    <Loaded from={found} waiting="Checking pairs on their geometry. Verdicts are remembered for next time.">
      {({ total, wasted_bytes, groups, variants, skipped }) => (
        <>
          {total === 0 ? (
            <Empty title={`No ${kind} were found`} />
          ) : (
            <p class="note">
              {kind === "copies"
                ? `${counted(total, "group")} of copies, wasting ${bytes(wasted_bytes)}.`
                : `${counted(total, "link")} between scaled, mirrored or near models. They are often different parts, so no clean-up moves them.`}
            </p>
          )}
          {groups.map((group) => (
            <Group key={group.members[0]?.model.id} group={group} />
          ))}
          <div class="cards">
            {variants.map((link) => (
              <Variant key={`${link.a.id} ${link.b.id}`} link={link} />
            ))}
          </div>
          <Pager total={total} limit={LIMIT} />
          <FoldedReasons files={skipped} what="could not be checked" />
        </>
      )}
    </Loaded>
  );
}

export function Duplicates({ tab }: { tab?: string }): VNode {
  useTitle("Duplicates");
  return (
    <div class="page">
      <Tabs
        label="Duplicates"
        links={[
          ["/duplicates", "Copies"],
          ["/duplicates/variants", "Variants"],
          ["/duplicates/distinct", "Not duplicates"],
          ["/duplicates/cleanup", "Clean up"],
        ]}
      />
      {tab === "cleanup" ? (
        <Cleanup />
      ) : tab === "distinct" ? (
        <Distinct />
      ) : (
        <Found kind={tab === "variants" ? tab : "copies"} />
      )}
    </div>
  );
}
