// Numbers and paths as people read them.

import type { Model, Schemas } from "./api";

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function rounded(number: number): string {
  return number.toLocaleString(
    "en",
    number >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}

export function bytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(count, 1)) / 10));
  return `${rounded(count / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export function percent(share: number): string {
  return share < 1e-6 ? "0%" : `${rounded(share * 100)}%`;
}

export function size(model: Model): string {
  return model.thumbnail ? `${model.extents.map(rounded).join(" × ")} mm` : "Imported vectors";
}

/** The folder or archive that a model is in, which is empty for a dropped file. */
export function folderOf({ path, name }: Model): string {
  return path?.slice(0, -name.length - 1).replace(/(\.\w+)!$/, "$1") ?? "";
}

/** `path` from the name of its root on. */
export function shortened(path: string, roots: Schemas["Root"][] = []): string {
  const root = roots.find((root) => path === root.path || path.startsWith(`${root.path}/`));
  return root ? path.slice(root.path.lastIndexOf("/") + 1) : path;
}

export const VERDICTS: Record<Schemas["Verdict"], string> = {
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
