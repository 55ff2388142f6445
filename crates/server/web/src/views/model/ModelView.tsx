// One model, beside the models that are like it or related to it.

import type { VNode } from "preact";
import { sentence } from "../../format";
import { Tabs } from "../../parts/controls";
import { LabelEditor } from "../../parts/LabelEditor";
import { Failure, Waiting } from "../../parts/states";
import { useTitle } from "../../state/address";
import { useApi } from "../../state/loading";
import { Portrait } from "./Portrait";
import { Relatives } from "./Relatives";
import { Similar } from "./Similar";

export function ModelView({ id, tab }: { id: string; tab?: string }): VNode {
  const { value: model, error, retry } = useApi("/api/models/{id}", { path: { id } }, "live");
  useTitle(model?.name);
  if (!model) return error ? <Failure error={error} retry={retry} /> : <Waiting />;
  return (
    <div class="split">
      <div class="side">
        {error && (
          <p class="warning" role="alert">
            {sentence(error)}
          </p>
        )}
        <Portrait model={model} />
        <LabelEditor model={model} />
      </div>
      <section class="beside" data-place="results">
        <Tabs
          label="About this model"
          current={tab ? 1 : 0}
          stay
          links={[
            [`/models/${id}${location.search}`, "Similar"],
            [`/models/${id}/relatives${location.search}`, "Relatives"],
          ]}
        />
        {tab ? <Relatives model={model} /> : <Similar model={model} />}
      </section>
    </div>
  );
}
