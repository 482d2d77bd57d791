// What the page embeds. The records are those of results.json, whose types the lint makes from schemas/results.json.

type Attempt = import("results").Attempt;
type Axis = import("results").Axis;
type Diff = import("results").Diff;
type Explanation = import("results").Explanation;
type Failure = import("results").Failure;
type Line = import("results").Line;
type Lines = import("results").Lines;
type Outcome = import("results").Outcome;
type SourceText = import("results").SourceText;
type UnitTest = import("results").UnitTest;
type Verdict = import("results").Verdict;
type Problem = import("results").ProblemFacts;

interface Data {
  results: Outcome[];
  problems: Problem[];
  students: { key: string; id: string | null; name: string | null; label: string; comment?: string }[];
  wording: Wording[];
  meanings: Record<Verdict, string>;
  similar: Similar | null;
}

interface Similar {
  pairs: SimilarPair[];
  cohorts: Cohort[];
  listings: Listing[];
  caution: string;
}

interface SimilarPair {
  names: string[];
  score: number;
  flagged: boolean;
  cohort: number;
  standing: string;
  reasons: string[];
  listings: number[];
  matches: Lines[][];
}

interface Cohort {
  title: string;
  too_short: boolean;
  threshold: number;
  histogram: number[];
}

interface Listing {
  submission: string;
  sources: SourceText[];
}

interface Wording {
  input_label: string | null;
  arguments: string | null;
  beside_score: string | null;
  lateness: string | null;
  is_late: boolean;
  counted_attempt: string | null;
  growth: string[][] | null;
}
