// The shapes that look like words or a picture, whatever their names.

import type { VNode } from "preact";
import { answer, api, getJson, sending } from "../../api";
import { conditions } from "../../parts/Filters";
import { resultCount, Results } from "../../parts/Results";
import { Empty, Loaded } from "../../parts/states";
import { pictureFile } from "../../search/pictures";
import { useLoad } from "../../state/loading";

/** Words are looked for once the typing has paused this long. */
const PAUSE_MS = 250;

interface Props {
  text?: string;
  picture?: string;
  fold: boolean;
}

export function ByLooks({ text, picture, fold }: Props): VNode {
  const params = { query: { ...conditions(), text, fold, count: resultCount() } };
  const found = useLoad(["looks", picture, params], async (signal) => {
    if (text) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    return picture
      ? answer(api.POST("/api/search", { params, signal, ...sending(pictureFile(picture)) }))
      : getJson("/api/search", params, signal);
  });
  return (
    <section aria-label="By looks">
      <h2>
        By looks{" "}
        <small>Shapes that look like {picture ? "the picture" : "these words"}, whatever their names</small>
      </h2>
      <Loaded from={found} waiting="Looking" lingers>
        {(found) =>
          found.results.length === 0 ? (
            <Empty title="No model matches">Loosen the filters.</Empty>
          ) : (
            <>
              {found.nothing_fits && <p class="note">Nothing really looks like that. These come closest.</p>}
              <Results found={found} isByLooks />
            </>
          )
        }
      </Loaded>
    </section>
  );
}
