export { approve, describeForApproval, unapprovedAmong } from "./approvals";
export { checksToRun, notRunNotices, type RunOptions, runChecks, type Verified } from "./verify";
