export { refuseForeignCode } from "./foreign";
export { authorNamed, detectAuthor, detectSession, sessionIdOf } from "./identity";
export { AGENTS, type Agent, isAgent } from "./names";
