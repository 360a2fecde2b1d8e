/**
 * Single words in the nine languages, for labels and sentences that no list of whole phrases foresees.
 * They are matched as a language's phrases are.
 */
export const SIGNS = {
  branch: `branch, zweig, branche, rama, ramo, ramificação, ветка, ветке, ветки, ветку, бранч, 分支, ブランチ, 브랜치`,
  commit: `commit, head, sha, hash, revision, коммит, коммита, коммите, хеш, хэш, 提交, コミット, 커밋`,
  /** Says of a date that the note was saved then. */
  date: `date, dated, dates, time, timestamp, updated, update, saved, written, wrote, stopped, paused, ended, taken, touched,
    edited, modified, changed, recorded, captured, generated, logged, snapshot, status, as of, today, signed off, handed off, handed over, wrapped up,
    datum, stand, aktualisiert, gespeichert, geschrieben, bearbeitet, verfasst, notiert, notiz, heute,
    rédigé, rédigée, écrit, écrite, sauvegardé, enregistré, modifié, mis à jour, mise à jour, arrêté, aujourd hui,
    fecha, escrito, escrita, guardado, actualizado, actualización, redactado, registrado, hoy,
    data, salvo, atualizado, atualização, gravado, hoje,
    дата, записано, написано, сохранено, обновлено, обновление, составлено, по состоянию, сегодня,
    日期, 时间, 時間, 写于, 寫於, 更新, 保存, 记录, 記錄, 截至, 截止到, 今天,
    日付, 日時, 記入, 記載, 作成, 時点, 本日, 날짜, 일시, 일자, 시각, 작성, 저장, 업데이트, 기준, 오늘`,
  /** Speaks of where the work is now. */
  present: `current, currently, now, last, latest, head, tip, we are, we re, i am, i m, you are, working, work is, work lives,
    checked out, committed, pushed, as of, stopped, paused,
    aktuell, aktueller, aktuellen, letzter, letzte, letztes, zuletzt, arbeiten, arbeite, wir sind,
    actuel, actuelle, dernier, dernière, travail, travaille, travaillons, nous sommes,
    actual, último, última, estamos, estoy, trabajando, trabajo, atual, estou, trabalhando, trabalho,
    текущая, текущий, текущей, последний, последнее, последняя, работаем, работаю, работа, находимся,
    当前, 當前, 目前, 最新, 最后, 最後, 最近, 正在, 現在, 最終, 直近, 作業, 현재, 최신, 최근, 마지막, 작업`,
  /** Speaks of another branch, commit or day than the note's own. */
  other: `base, target, upstream, parent, remote, default, production, deploy, deployed, old, older, previous, earlier, former,
    other, another, next, will, should, create, merge, merged, deleted, delete, removed, abandoned, cut, branched, forked,
    rebased, reverted, revert, cherry, broke, broken, bad, introduced, backup, archive, stale, due, deadline, release,
    released, launch, expires, expiry, until, incident, outage, review, meeting, freeze, estimated, planned, scheduled,
    basis, ziel, zielbranch, alt, alte, alten, alter, vorheriger, vorherigen, nächste, nächster, gemergt, gelöscht, frist, fällig, termin,
    cible, ancien, ancienne, précédent, précédente, prochaine, fusionné, fusionnée, supprimée, échéance, limite, livraison,
    destino, anterior, antigua, próxima, próximo, fusionada, eliminada, entrega, lanzamiento, vencimiento,
    antiga, mesclada, prazo, lançamento,
    базовая, целевая, старая, старой, предыдущая, предыдущий, следующая, слита, влита, удалена, срок, дедлайн, релиз, релиза,
    目标, 目標, 基础, 上游, 远程, 旧, 舊, 上一, 下次, 合并, 合併, 删除, 刪除, 回滚, 截止日, 截止时, 上线, 发布, 發布, 预计, 过期,
    ベース, マージ, 削除, 前回, 次回, 期限, 締切, 予定, リリース, 베이스, 대상, 이전, 다음, 병합, 머지, 삭제, 마감, 예정, 배포, 출시`,
  /** Gives a date or an id to something other than the note. */
  subject: `start, started, first, original, ticket, task, issue, image, build, run, file, content, password, message, root, initial`,
  /** Tells the reader of a form what to do with it. */
  instruction: `template, fill in, fill this, fill out, fill each, fill it, copy this, replace this, describe, to be filled,
    vorlage, ausfüllen, eintragen, modèle, remplir, à compléter, plantilla, rellenar, rellena, completar, modelo, preencher,
    preencha, шаблон, заполните, заполнить, опишите, 模板, 範本, 填写, 填寫, テンプレート, 記入して, ここに, 템플릿, 작성하세요, 여기에`,
  /** Says that a check was not made. */
  unchecked: `could not, couldn t, unable to, unverified, untested, unconfirmed, assumed, konnte nicht, noch nicht, ungetestet, pas pu,
    pas encore, no se pudo, no se ha, não foi, ainda não, не удалось, ещё не, 无法, 無法, 未执行, 未运行, 尚未, できていない, 未実施, 못함, 못했`,
  /** Introduces a list of steps without being one. */
  order: `following, below, in order, order of, priority, prioritized, reihenfolge, folgende, ordre, suivantes, orden,
    siguientes, ordem, seguintes, порядке, приоритету, 以下, 如下, 顺序, 順, 优先级, 優先度, 아래, 순서`,
} as const;
