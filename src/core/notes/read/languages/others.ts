import type { Language } from "../meanings";

/** What matters most, in Italian, Dutch, Polish, Turkish, Ukrainian, Indonesian and Vietnamese. */
export const OTHERS: Language = {
  phrases: {
    date: `ultimo aggiornamento, aggiornato, laatst bijgewerkt, ostatnia aktualizacja, tarih, son güncelleme, оновлено,
      tanggal, terakhir diperbarui, ngày, cập nhật, cập nhật lần cuối`,
    next: `~prossimi, ~prossimo passo, ~prossime, ~volgende stappen, ~volgende stap, ~następne kroki, ~następny krok,
      ~sonraki, ~наступні кроки, ~наступний крок, ~selanjutnya, ~berikutnya, ~tiếp theo`,
    remaining: "~da fare, ~te doen, ~do zrobienia, ~cần làm",
  },
  padding: "ultimo",
  negations: "niet",
  nothing: "nessuno, geen, brak, yok",
  noteNames: "sessie, sesja, oturum",
};
