// From the address to a view.

import { render, type VNode } from "preact";
import { Header, type Section } from "./Header";
import { Messages } from "./Messages";
import { Empty, Failure, Waiting } from "./parts/states";
import { acceptFiles } from "./search/files";
import { followAddress, goBack, useAddress } from "./state/address";
import { focusTile, ignoreRepeats, useKeys } from "./state/keyboard";
import { followLibrary, useLibrary } from "./state/library";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/tiles.css";
import "./styles/folders.css";
import "./styles/model.css";
import "./styles/lists.css";
import { Browse } from "./views/browse/Browse";
import { Compare } from "./views/Compare";
import { Diff } from "./views/Diff";
import { Duplicates } from "./views/duplicates/Duplicates";
import { Labels } from "./views/Labels";
import { ModelView } from "./views/model/ModelView";
import { Skipped } from "./views/Skipped";

/** The section that a path belongs to, and its view. */
function route([first, second, third]: string[]): [Section | undefined, VNode] {
  if (!first) return ["/", <Browse />];
  if (first === "models" && second) return ["/", <ModelView key={second} id={second} tab={third} />];
  if (first === "compare" && second && third) return ["/diff", <Compare ids={[second, third]} />];
  if (first === "diff") return ["/diff", <Diff />];
  if (first === "duplicates") return ["/duplicates", <Duplicates tab={second} />];
  if (first === "labels") return ["/labels", <Labels />];
  if (first === "skipped") return ["/skipped", <Skipped />];
  const lost = (
    <Empty title="There is no such view">
      <a href="/">Browse the models</a>
    </Empty>
  );
  return [undefined, lost];
}

function App(): VNode {
  const [section, view] = route(useAddress());
  const { status, error } = useLibrary();
  useKeys({
    ArrowLeft: () => focusTile(-1, 0),
    ArrowRight: () => focusTile(1, 0),
    ArrowUp: () => focusTile(0, -1),
    ArrowDown: () => focusTile(0, 1),
    Escape: goBack,
  });
  return (
    <>
      <Header section={section} />
      <main data-place="main">{status ? view : error ? <Failure error={error} /> : <Waiting />}</main>
      <Messages />
    </>
  );
}

const theme = localStorage.getItem("theme");
if (theme) document.documentElement.dataset.theme = theme;
ignoreRepeats();
followAddress();
acceptFiles();
render(<App />, document.body);
followLibrary();
