// The fields of report.json that the page reads. `eval/src` defines them.

type Change = { before: number; after: number };
type Size = Change & { removed_by_filtering: number | null; removed_by_pruning: number; added: number; removed_by_earlier_run: number };
type Estimate = { value: number; low: number | null; high: number | null };
type Distribution = { mean: Estimate; median: Estimate; min: number; max: number };
type Spread = { median: number; min: number; max: number };
type Stored = { bytes: number; undeduped_bytes: number; js_bytes: number };
type Missing = { url: string; reason: string };
type Filtered = Missing & { list: string; rule: string; category: string };
type Dropped = Filtered & { stored_bytes: number; loaded_by: string | null };
type Script = Change & { url: string; digest: string; inline: boolean; cuts: number; kept_whole: string | null };
type Split = Record<"ran" | "handlers" | "branches" | "callbacks" | "read" | "elsewhere" | "short" | "cut" | "white_space", number>;
type RuleSaving = { category: string; list?: string; rule?: string; records: number; bytes: number; loaded_records: number; loaded_bytes: number };
type Comparison = "noise" | "filtering" | "pruning";

interface Page {
  url: string;
  site: string;
  timestamp: string;
  title: string | null;
  status: "ok" | "kept-whole" | "failed";
  reason: string | null;
  screenshot: string | null;
  total_bytes: Change;
  js_bytes: Change;
  scripts: number[];
  dropped: number[];
  explored: { actions: number; loads: number; cut_short: boolean; extent: "full" | "brief" | "shared" } | null;
  verified: { visits: number; put_back: unknown[] } | null;
  blocked: Filtered[];
  spared: Filtered[];
  missing: Missing[];
  failed_parts: Missing[];
}

interface Behaviour {
  reached_removed: boolean;
  new_errors: string[];
  text_difference: string | null;
  broke_off: string | null;
  new_failed_requests: string[];
}

type NamedElement = { name: string; step: number; count: number };

interface PageScores {
  alarms: string[];
  screenshots: { comparison: Comparison; changed: number; ssim: number; pixels_beyond_noise: number }[];
  pictures: { before: string; after: string; difference: string } | null;
  /** Only those in which filtering or pruning has made a difference. */
  visits: {
    comparison: Comparison;
    visit: number;
    device: string;
    layout: { missing: number; moved: number; added: number; missing_elements: NamedElement[]; moved_elements: NamedElement[] };
    behaviour: Behaviour;
  }[];
}

interface BehaviourSummary {
  visits: number;
  intact_visits: number;
  intact: Estimate;
  reached_removed: number;
  new_errors: number;
  other_text: number;
  new_failed_requests: number;
}

interface Summary {
  resampled: string;
  pruning_pages_a_minute: number | null;
  storage: (Stored & { arm: string; saving: Estimate | null; js_saving: Estimate | null; page_saving: Distribution | null })[];
  throughput: { arm: string; pages_a_minute: Spread; speedup: Spread | null; cpu_seconds: Spread | null; requests: Spread; fetched_bytes: Spread }[];
  screenshots: { comparison: Comparison; pages: number; differing_pages: number; changed: Distribution; ssim: Distribution }[];
  layout: { comparison: Comparison; visits: number; differing_visits: number; elements: number; missing_at_load: number; missing: number; moved: number }[];
  behaviour: (BehaviourSummary & { comparison: Comparison })[];
  switches: (BehaviourSummary & { pins: boolean; matching: string })[];
}

interface Evaluation {
  method: {
    command: string[];
    commit?: string | null;
    date: string;
    seed: number;
    recording: string;
    repeats: number;
    latency_ms: number;
    bytes_a_second: number | null;
    workers: number;
    machine: { system: string; processor: string | null; cores: number; memory_bytes: number | null };
  };
  summary: Summary;
  storage: { arm: string; packed_bytes: number; by_type: Record<string, Stored> }[];
  storage_by_snapshots?: SnapshotStorage[];
  stages: { stage: string; cost: { seconds: number; cpu_seconds: number | null } | null }[];
  pages: PageScores[];
  unmeasured: (Missing & { page: number; measure: string; is_failure: boolean })[];
}

interface SnapshotStorage {
  arm: string;
  snapshots: number;
  undeduped_bytes: number;
  bytes: number;
  packed_bytes: number;
}

type FigureName = "saving" | "net_saving" | "js_saving" | "js_functions" | "js_white_space" | "intact" | "same_layout" | "same_screenshot" | "ssim" | "cpu_seconds_a_page" | "pages_a_minute" | "relative_speed";

interface ArmFigures extends Record<FigureName, Estimate | null> {
  arm: string;
  visits: number;
  intact_visits: number;
}

interface ActionResult {
  name: string;
  steps: number;
  is_cut_short: boolean;
  error: string | null;
  message: string | null;
}

interface Actions {
  login_form: "needed" | "refused" | null;
  consent: { outcome: string; rule: string | null; shown_in_replay: boolean } | null;
  behaviors: ActionResult[];
  clicks: ActionResult[];
  streams: { url: string; rendition: string | null; seconds: number; bytes: number; cut: string | null; fault: string | null }[];
}

interface RunReport {
  software: string;
  command: string;
  browser: string | null;
  filter_lists: { name: string; digest: string; rules: number }[];
  inputs: { path: string; errors: string[]; warnings?: string[] }[];
  storage: { input_bytes: number | null; removed_by_deduplication: number | null; added_by_exploring: number | null; total_bytes: Size; js_bytes: Size; remainder_bytes: number | null; by_type: Record<string, Change>; by_rule: RuleSaving[]; by_category: RuleSaving[] };
  pages: Page[];
  unobserved: unknown[];
  stopped_by: string | null;
  left_out: Missing[];
  lost: Missing[];
  truncated: (Missing & { bytes: number })[];
  scripts: Script[];
  headline: { pages: number; caveat: string | null; busy?: string | null; arms: ArmFigures[] } | null;
  actions: Record<string, Actions | undefined>;
  splits: Record<string, Split | undefined>;
  dropped: Dropped[];
  evaluation: Evaluation | null;
}

/** What an element may hold. Nothing is shown for a value that is false. */
type Content = Node | string | false | 0 | null | undefined;

interface Column<Row> {
  title: string;
  /** What it is sorted by. A column of numbers is set to the right. */
  value: (row: Row) => string | number | null | undefined;
  /** What is shown, if not the value. */
  show?: (row: Row) => Content | Content[];
  /** Its cells' class: `wide` takes the spare room, and a phone leaves out what is `minor`. */
  kind?: "wide" | "minor";
}
