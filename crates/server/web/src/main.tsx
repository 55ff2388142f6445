// From the address to a view.

import { render, type VNode } from "preact";
import { parameter, useAddress } from "./address";
import { Header } from "./Header";
import { focusTile, useKeys } from "./keyboard";
import { LibraryContext, usePolledLibrary } from "./library";
import { Empty, Failure, Waiting } from "./loading";
import { Banners, Toast } from "./Messages";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/tiles.css";
import "./styles/views.css";
import { Browse } from "./views/Browse";
import { Compare } from "./views/Compare";
import { Duplicates } from "./views/Duplicates";
import { Labels } from "./views/Labels";
import { ModelView } from "./views/ModelView";
import { Skipped } from "./views/Skipped";

/** The section that a path belongs to, and its view. */
function route([first, second, third]: string[]): [string, VNode] {
  if (!first) return ["/", <Browse />];
  if (first === "models" && second) return ["/", <ModelView key={second} id={second} tab={third} />];
  if (first === "compare" && second && third)
    return ["/duplicates", <Compare key={location.pathname} a={second} b={third} />];
  if (first === "duplicates")
    return ["/duplicates", <Duplicates key={`${second} ${parameter("offset")}`} tab={second} />];
  if (first === "labels") return ["/labels", <Labels />];
  if (first === "skipped") return ["/skipped", <Skipped key={parameter("offset")} />];
  const lost = (
    <Empty title="There is no such view">
      <a href="/">Browse the models</a>
    </Empty>
  );
  return ["", lost];
}

function App(): VNode {
  const [section, view] = route(useAddress());
  const library = usePolledLibrary();
  useKeys({
    ArrowLeft: () => focusTile(-1, 0),
    ArrowRight: () => focusTile(1, 0),
    ArrowUp: () => focusTile(0, -1),
    ArrowDown: () => focusTile(0, 1),
    Escape: () => location.pathname !== "/" && history.back(),
  });
  return (
    <LibraryContext.Provider value={library}>
      <Header section={section} />
      <main>{library.status ? view : library.error ? <Failure error={library.error} /> : <Waiting />}</main>
      <Banners />
      <Toast />
    </LibraryContext.Provider>
  );
}

const theme = localStorage.getItem("theme");
if (theme) document.documentElement.dataset.theme = theme;
render(<App />, document.body);
