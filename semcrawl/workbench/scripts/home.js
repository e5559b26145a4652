// The first screens, before a crawl is open: the crawls that there are, and a new one.

async function newCrawlSection() {
  const { folder, crawls } = (await post("/crawls")).result;
  const lede = [
    "Say what you are looking for, and where to begin. The crawl will be kept in ",
    h("code", folder),
    ".",
  ];
  return [heading("A new crawl", lede), setupForm(crawls.map(({ name }) => name))];
}

async function crawlsSection() {
  const { folder, crawls } = (await post("/crawls")).result;
  const row = ({ name, topic, started }) =>
    h(
      "li.result",
      h(
        "header",
        h("h2", h("a", { href: crawlPath(name) }, isolated(name))),
        h("span.note", dateTime(started)),
      ),
      h("p.note", joined(topic.map(wordOf).map(isolated), ", ")),
    );
  return [
    heading("Crawls", ["Those in ", h("code", folder), ", the newest first."]),
    h("ol.card.flush", crawls.map(row)),
    h("a.button", { href: "#new" }, "Start a new crawl"),
  ];
}

async function startAtHome() {
  const { crawls } = (await post("/crawls")).result;
  sections = {
    ...(crawls.length > 0 && { crawls: { title: "Crawls", draw: crawlsSection } }),
    new: { title: "New crawl", draw: newCrawlSection },
  };
  // With no crawls, the form is the first screen. Put its route in the address, or a click on its
  // tab would count as a navigation and replace the form with an empty one.
  if (!crawls.length) history.replaceState(history.state, "", "#new");
  await start();
}
