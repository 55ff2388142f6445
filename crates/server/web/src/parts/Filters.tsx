// The conditions that browsing and searching share. Each adds to the others.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { numberParameter, parameter, refine } from "../state/address";
import { Choice, type Option } from "./controls";

const FORMATS: Option[] = [
  ["", "Any format"],
  ["stl", "STL"],
  ["3mf", "3MF"],
  ["obj", "OBJ"],
  ["step", "STEP"],
  ["ply", "PLY"],
  ["off", "OFF"],
  ["gltf", "glTF"],
  ["fbx", "FBX"],
  ["amf", "AMF"],
  ["dae", "COLLADA"],
];

interface Conditions {
  name?: string;
  folder?: string;
  format?: string;
  min_size?: number;
  max_size?: number;
}

export function conditions(): Conditions {
  return {
    name: parameter("name"),
    folder: parameter("folder"),
    format: parameter("format"),
    min_size: numberParameter("min_size"),
    max_size: numberParameter("max_size"),
  };
}

function Length({ name, label }: { name: string; label: string }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const value = parameter(name) ?? "";
  // Setting the value that it has would drop a point that has just been typed.
  useLayoutEffect(() => {
    if (field.current!.value !== value) field.current!.value = value;
  }, [value]);
  return (
    <input
      ref={field}
      type="number"
      min={0}
      step="any"
      placeholder={label}
      aria-label={`Longest side, ${label}`}
      title="The length of the longest side. A file with no unit is taken to be in millimetres."
      onInput={(event) => refine({ [name]: event.currentTarget.value }, name)}
    />
  );
}

export function Filters(): VNode {
  const name = parameter("name");
  return (
    <>
      {name && (
        <span class="chip">
          <bdi>Named {name}</bdi>
          <button aria-label="Allow any name" onClick={() => refine({ name: null })}>
            ×
          </button>
        </span>
      )}
      <Choice name="format" label="Format" options={FORMATS} />
      <Length name="min_size" label="min mm" />
      <Length name="max_size" label="max mm" />
    </>
  );
}
