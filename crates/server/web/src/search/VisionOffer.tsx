// The offer to turn the descriptor `vision` on, with what that costs.

import type { VNode } from "preact";
import { answer, api } from "../api";
import { counted, duration, sentence, whole } from "../format";
import { storedCell, useCell } from "../state/cell";
import { change } from "../state/changes";
import { useStatus } from "../state/library";

async function turnOn(): Promise<undefined> {
  await answer(api.POST("/api/vision"));
}

const isDeclined = storedCell(localStorage, "vision declined", false);

/** Once declined, it is made again only where it `isNeeded` to find anything. */
export function VisionOffer({ isNeeded }: { isNeeded: boolean }): VNode | null {
  const { vision, shapes } = useStatus();
  if (useCell(isDeclined) && !isNeeded) return null;
  return (
    <aside class="offer" aria-label="Vision">
      {vision.is_being_added ? (
        <span>Vision is being turned on. You can go on working meanwhile.</span>
      ) : (
        <>
          <span>
            With vision, words, photos and drawings find shapes whatever their names.{" "}
            <small>
              It downloads {whole(Math.floor(vision.download_bytes / 1e6))} MB once, and takes{" "}
              {duration(vision.seconds)} for your {counted(shapes, "shape")}. Nothing of yours leaves this
              machine.
            </small>
            {vision.error && (
              <span class="warning" role="alert">
                {sentence(vision.error)}
              </span>
            )}
          </span>
          <button onClick={() => void change(turnOn)}>Turn on vision</button>
          {!isNeeded && <button onClick={() => isDeclined.set(true)}>Not now</button>}
        </>
      )}
    </aside>
  );
}
