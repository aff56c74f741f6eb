// One subject: its heading, and the tab that the address names.
import { ApiError, request, subjectPath, subjectSegment } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { contractLink, linkTo, subjectLink } from "../lib/links.js";
import { badge, formatBadge, heading, link, picker, tabs, when } from "../parts/widgets.js";
import { deletedBanner } from "./subject/deletion.js";
import { diffTab } from "./subject/diff.js";
import { fieldsTab } from "./subject/fields.js";
import { historyTab, sourceTab } from "./subject/records.js";
import { aliasBanner, settingsTab } from "./subject/settings.js";
import { trialTab } from "./subject/trial.js";
import { usageTab } from "./subject/usage.js";

/**
 * `numbers` has every version and `live` those that are not deleted, both with the newest first.
 * @typedef {Visit & {version: Version, numbers: number[], live: number[], contract?: ContractOverview}} SubjectVisit
 */

/** The last member says whether the tab shows one version. @type {[string, string, (visit: SubjectVisit) => Promise<Child>, boolean][]} */
const TABS = [
  ["", "Fields", fieldsTab, true],
  ["source", "Source", sourceTab, true],
  ["history", "History", historyTab, false],
  ["diff", "Compare", diffTab, false],
  ["usage", "Usage", usageTab, false],
  ["try", "Try a change", trialTab, true],
  ["settings", "Settings", settingsTab, false],
];

/** @type {(visit: SubjectVisit) => Child} */
function versionLine({ version, live, contract }) {
  const isOld = !version.deletedAt && version.version !== live[0];
  return [
    formatBadge(version.schemaType),
    html(
      "span",
      `version ${version.version}, `,
      version.deletedAt && "deleted ",
      when(version.deletedAt ?? version.registeredAt ?? ""),
    ),
    isOld && badge(`the latest is ${live[0]}`, "warn"),
    version.deletedAt && badge("deleted", "bad"),
    contract &&
      html("span", "contract ", link(contractLink(contract.id), contract.name ?? contract.id)),
  ];
}

/** @type {(visit: Visit) => Promise<SubjectVisit>} */
async function load(visit) {
  const { name, query, signal } = visit;
  /** @type {number[]} */
  const signed = await request(`subjects/${subjectSegment(name)}/versions`, {
    query: { deleted: "true", deletedAsNegative: "true" },
    signal,
  });
  const numbers = signed.map(Math.abs).sort((a, b) => b - a);
  const live = signed.filter((number) => number > 0).sort((a, b) => b - a);
  const wanted = encodeURIComponent(query.get("version") ?? live[0] ?? numbers[0]);
  /** @type {Version} */
  const version = await request(`${subjectPath(name)}/versions/${wanted}`, { signal });
  const { subject } = version;
  const { contracts } = await request("api/v1/contracts", { query: { subject }, signal });
  return { ...visit, name: subject, version, numbers, live, contract: contracts[0] };
}

/** @param {Visit} visit */
export async function subjectView(visit) {
  const [, , draw, isOfOneVersion] = TABS.find(([tab]) => tab === visit.tab) ?? [];
  if (!draw) throw new ApiError(404, "A subject has no such page.");
  const loaded = await load(visit);
  const { name, numbers, version } = loaded;
  const kept = { version: visit.query.get("version") ?? undefined };
  const [alias, deleted, content] = await Promise.all([
    name !== visit.name && aliasBanner(visit, name),
    version.deletedAt && deletedBanner(loaded),
    draw(loaded),
  ]);
  const body = [
    heading({
      above: link(linkTo(["subjects"]), "Subjects"),
      title: name,
      below: versionLine(loaded),
      beside: isOfOneVersion && picker("Version", "version", numbers, version.version),
    }),
    tabs(
      visit.tab,
      TABS.map(([tab, label]) => [tab, label]),
      (tab) => subjectLink(name, tab, kept),
    ),
    html("div.stack", alias, deleted, content),
  ];
  return { title: name, body };
}
