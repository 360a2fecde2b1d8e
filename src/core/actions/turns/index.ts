export { compareTurn } from "./compare";
export {
  agentTitle,
  changeOf,
  describeFile,
  isTakenBack,
  marksOf,
  marksOfFile,
  nameOf,
  remarksOn,
  SHARERS,
  titleOf,
  turnJson,
} from "./describe";
export { type ListedFile, type ListedTurn, listTurns, namesTurn, noSuchTurn, openTurn } from "./list";
export { prepareTakeBack, type TakeBack, takeBackJson } from "./take-back";
