export { contentsOf, describeUnsent, filesOf, sendJson, summaryOf, warningsOf } from "./describe";
export { type Offer, type Received, type ReceiveRequest, receiveCheckpoints } from "./receive";
export { type SendPlan, type SendRequest, sendCheckpoint, unsendCheckpoint } from "./send";
