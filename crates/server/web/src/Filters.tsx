// The conditions that browsing and searching share.

import type { VNode } from "preact";
import { changed, go, numberParameter, parameter } from "./address";
import { Choice } from "./controls";

const FORMATS = ["stl", "3mf", "obj", "step", "ply", "off", "gltf", "fbx", "amf", "dae"];

export function conditions(): { format?: string; min_size?: number; max_size?: number } {
  return {
    format: parameter("format"),
    min_size: numberParameter("min_size"),
    max_size: numberParameter("max_size"),
  };
}

function Length({ name, label }: { name: string; label: string }): VNode {
  return (
    <input
      key={parameter(name)}
      type="number"
      min={0}
      step="any"
      placeholder={label}
      aria-label={`Longest side, ${label}`}
      title="The length of the longest side"
      defaultValue={parameter(name)}
      onChange={(event) => go(changed({ [name]: event.currentTarget.value }), { replace: true })}
    />
  );
}

export function Filters(): VNode {
  const formats = FORMATS.map((extension): [string, string] => [extension, extension.toUpperCase()]);
  return (
    <>
      <Choice name="format" label="Format" options={[["", "Any format"], ...formats]} />
      <Length name="min_size" label="min mm" />
      <Length name="max_size" label="max mm" />
    </>
  );
}
