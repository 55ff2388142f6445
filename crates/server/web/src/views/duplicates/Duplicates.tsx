// Groups of copies, and links between variants.

import type { VNode } from "preact";
import type { Schemas } from "../../api";
import { bytes, counted } from "../../format";
import { CompareLink } from "../../parts/CompareLink";
import { Pager, paging, Save, Tabs } from "../../parts/controls";
import { FolderChoice } from "../../parts/FolderTree";
import { FoldedReasons } from "../../parts/Reasons";
import { Empty, Loaded } from "../../parts/states";
import { Thumbnail } from "../../parts/Tile";
import { addressOf, parameter, refine, useTitle } from "../../state/address";
import { Cell, useCell } from "../../state/cell";
import { useApi } from "../../state/loading";
import { verdictName } from "../../verdicts";
import { Cleanup } from "../cleanup/Cleanup";
import { Distinct, NotDuplicate } from "./Distinct";
import { FileName } from "./FileName";
import { RelatedPair } from "./RelatedPair";

const LIMIT = 60;
const MEMBERS_AT_FIRST = 6;
const TABS = { "": "Copies", variants: "Variants", distinct: "Not duplicates", cleanup: "Clean up" };

/** The groups that are shown whole, each by its first member. */
const unfolded = new Cell<string[]>([]);

function Group({ group: { members, wasted_bytes } }: { group: Schemas["Group"] }): VNode {
  const first = members[0]!.model;
  const isWhole = useCell(unfolded).includes(first.id) || members.length <= MEMBERS_AT_FIRST;
  return (
    <section class="card group">
      <Thumbnail model={first} />
      <div>
        <h2>
          {counted(members.length, "copy", "copies")}{" "}
          {wasted_bytes > 0 && <small>{bytes(wasted_bytes)} wasted</small>}
        </h2>
        <ul class="files">
          {members.slice(0, isWhole ? undefined : MEMBERS_AT_FIRST).map(({ model, copy_of, verdict }) => {
            const original = members.find((other) => other.model.id === copy_of)?.model;
            return (
              <li key={model.id}>
                <a href={`/models/${model.id}`}>
                  <FileName model={model} />
                </a>
                {original && verdict && (
                  <span class="buttons">
                    <span class="tag">{verdictName({ verdict })}</span>
                    <CompareLink a={original} b={model} />
                    <NotDuplicate a={original} b={model} />
                  </span>
                )}
              </li>
            );
          })}
        </ul>
        {!isWhole && (
          <button onClick={() => unfolded.set([...unfolded.value, first.id])}>
            Show all {members.length}
          </button>
        )}
      </div>
    </section>
  );
}

function summary(kind: Schemas["Kind"], { total, wasted_bytes }: Schemas["Duplicates"]): string {
  return kind === "copies"
    ? `${counted(total, "group")} of copies, wasting ${bytes(wasted_bytes)}.`
    : `${counted(total, "pair")} of related models. They are often different parts, so no clean-up moves them.`;
}

function Found({ kind }: { kind: Schemas["Kind"] }): VNode {
  const folder = parameter("folder");
  const query = { kind, folder: folder ? [folder] : undefined };
  const found = useApi("/api/duplicates", { query: { ...query, ...paging(LIMIT) } });
  return (
    <>
      <div class="toolbar">
        <FolderChoice label="Folder" chosen={folder} choose={(folder) => refine({ folder })} />
        <span class="note first">{Boolean(found.value?.total) && summary(kind, found.value!)}</span>
        {Boolean(found.value?.total) && <Save path="/api/duplicates" query={query} />}
      </div>
      <Loaded from={found} waiting="Checking pairs on their geometry. Verdicts are remembered for next time.">
        {({ total, groups, variants, skipped }) => (
          <>
            {total === 0 && <Empty title={`No ${kind} were found`} />}
            {groups.map(
              (group) => group.members[0] && <Group key={group.members[0].model.id} group={group} />,
            )}
            <div class="cards">
              {variants.map(({ a, b, ...relation }) => (
                <RelatedPair key={`${a.id} ${b.id}`} a={a} b={b} relation={relation}>
                  <NotDuplicate a={a} b={b} />
                </RelatedPair>
              ))}
            </div>
            <Pager total={total} limit={LIMIT} />
            <FoldedReasons files={skipped} what="could not be checked" />
          </>
        )}
      </Loaded>
    </>
  );
}

export function Duplicates({ tab = "" }: { tab?: string }): VNode {
  useTitle(tab === "cleanup" ? "Clean up" : "Duplicates");
  const folder = parameter("folder");
  return (
    <div class="page">
      <h1 class="unseen">Duplicates</h1>
      <Tabs
        label="Duplicates"
        current={Object.keys(TABS).indexOf(tab)}
        links={Object.entries(TABS).map(([tab, text]) => [
          addressOf(`/duplicates${tab && `/${tab}`}`, tab === "cleanup" ? {} : { folder }),
          text,
        ])}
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
