import type { VNode } from "preact";

/** A link to what makes `b` from `a`. */
export function CompareLink({ a, b }: { a: { id: string }; b: { id: string } }): VNode {
  return <a href={`/compare/${a.id}/${b.id}`}>Compare</a>;
}
