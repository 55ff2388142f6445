// Verdicts and likeness in plain words.

import type { Schemas } from "./api";

type Verdict = Schemas["Verdict"];

/** Of the second model of a pair, as seen from the first. */
const NAMES: Record<Verdict, string> = {
  identical: "Identical",
  same: "Same shape",
  scaled: "Other size",
  remeshed: "Re-export",
  mirrored: "Mirror image",
  near: "Slight edit",
  within: "Contains it",
  contains: "Part of it",
  revised: "Revision",
  different: "Different",
};

export const MEANINGS: Record<Verdict, string> = {
  identical: "The files have the same bytes.",
  same: "One surface, whatever the format, pose or triangulation.",
  scaled: "One shape at two sizes. They may be different parts.",
  remeshed: "One design in other triangles, as from two exports.",
  mirrored: "Mirror images. They may be a left and a right part.",
  near: "Within 1% of each other, as after a small edit.",
  within: "Most of the first is a part of the second.",
  contains: "Most of the second is a part of the first.",
  revised: "Two versions of one design: at least half of each lies on the other.",
  different: "Different shapes, shown in the best alignment that was found.",
};

/** The least similarity for each word. At one half, two models are of one kind half of the time. */
const LIKENESS: [number, string][] = [
  [0.8, "Very alike"],
  [0.5, "Alike"],
  [0.25, "A little alike"],
  [0, "Hardly alike"],
];

function likeness(similarity: number): string {
  return LIKENESS.find(([least]) => similarity >= least)![1];
}

/** How well words or a picture fit depends much on their style, so it is judged against the best fit. */
function fit(similarity: number, best: number): string {
  const logOdds = (share: number) => Math.log(share / (1 - share + 1e-6));
  const gap = logOdds(best) - logOdds(similarity);
  return similarity < 0.5 || gap > 2 ? "Weak match" : gap > 1 ? "Fair match" : "Good match";
}

/** Where both are shown as equals, "it" would be unclear. */
const PAIR_NAMES = { ...NAMES, within: "First is in second", contains: "Second is in first" };

export function verdictName(
  { verdict, mirrored }: { verdict: Verdict; mirrored?: boolean },
  { isPair = false } = {},
): string {
  const name = (isPair ? PAIR_NAMES : NAMES)[verdict];
  const isOtherHand = mirrored && verdict !== "mirrored" && verdict !== "different";
  return isOtherHand ? `${name}, mirrored` : name;
}

export interface Reason {
  text: string;
  /** Whether it was checked on the geometry. */
  isVerdict: boolean;
}

/**
 * Why each result is there. A ranking weighs more than one pair's similarity, so the similarities
 * are dealt out in the ranking's order, and no word contradicts it.
 */
export function reasons(results: Schemas["Found"][], isByLooks = false): Reason[] {
  const falling = results
    .filter(({ shared }) => !shared)
    .map(({ similarity }) => similarity ?? 0)
    .sort((a, b) => b - a);
  const best = falling[0] ?? 0;
  return results.map(({ verdict, mirrored, shared }) => {
    if (verdict && shared)
      return {
        text: verdict === "different" ? "Shares a part" : verdictName({ verdict, mirrored }),
        isVerdict: true,
      };
    const similarity = falling.shift() ?? 0;
    return { text: isByLooks ? fit(similarity, best) : likeness(similarity), isVerdict: false };
  });
}
