/** The page's own words, in English and in Russian. What the engine says is in English. */

const LABELS = {
  tagline: ["Grid puzzles, solved and proved", "Головоломки на сетке: ответ с доказательством"],
  language: ["Русский", "English"],
  theme: ["Light or dark", "Светлая или тёмная тема"],
  gallery: ["All puzzles", "Все головоломки"],
  search: ["Search by name or rule", "Поиск по названию или правилу"],
  nothingFound: ["No puzzle mentions that.", "Ничего не найдено."],
  close: ["Close", "Закрыть"],
  own: ["Your own rules", "Свои правила"],
  share: ["Share a link", "Поделиться"],
  copied: ["The link is copied. It holds the rules and the board.", "Ссылка скопирована. В ней правила и поле."],
  inAddress: ["The link is now in the address bar.", "Ссылка теперь в адресной строке."],
  tooLargeToShare: [
    "This is too large for a link, which holds at most 1 MB.",
    "Слишком много для ссылки: в неё входит не больше 1 МБ.",
  ],
  badLink: ["This link is damaged, so it was not opened.", "Ссылка повреждена и не была открыта."],
  largeLink: [
    "This link unpacks to more than 1 MB, so it was not opened.",
    "В распакованном виде ссылка больше 1 МБ, поэтому она не открыта.",
  ],
  largeFile: ["The page takes files of up to 100 MB.", "Страница принимает файлы до 100 МБ."],
  notKept: [
    "This is too large to be kept for the next visit.",
    "Слишком много данных: до следующего раза они не сохранятся.",
  ],
  undo: ["Bring my work back", "Вернуть мою работу"],
  replaced: ["Your board and rules were replaced.", "Ваши поле и правила заменены."],
  private: [
    "Everything runs in this tab. Your files never leave your computer.",
    "Всё считается в этой вкладке. Ваши файлы не покидают компьютер.",
  ],

  board: ["Board", "Поле"],
  openFile: ["Open a file", "Открыть файл"],
  generate: ["New puzzle", "Новая задача"],
  dropHint: [
    "Paste a board or a puzz.link URL, or drop a .xlsx, .xls, .ods or .csv file anywhere.",
    "Вставьте поле или ссылку puzz.link либо перетащите сюда файл .xlsx, .xls, .ods или .csv.",
  ],
  boardText: ["The board as text", "Поле в виде текста"],
  sheet: ["Sheet", "Лист"],
  range: ["Range", "Диапазон"],
  rows: ["Rows", "Строки"],
  cols: ["Columns", "Столбцы"],
  brush: ["A click puts", "По щелчку"],
  next: ["the next", "следующий знак"],
  blank: ["blank", "пусто"],
  other: ["other", "другое"],
  cellHint: [
    "Click a cell, or move with the arrows and type.",
    "Щёлкните клетку или двигайтесь стрелками и печатайте.",
  ],
  wallHint: [
    "For a wall, click between two cells, or press Shift and an arrow.",
    "Стена: щелчок между клетками или Shift со стрелкой.",
  ],
  rules: ["Rules", "Правила"],
  rulesHint: [
    "The answer follows as you type. Ctrl+Space lists the built-ins.",
    "Ответ обновляется по мере ввода. Ctrl+Пробел — список встроенных имён.",
  ],

  result: ["Result", "Результат"],
  answer: ["Answer", "Ответ"],
  unique: ["Is it unique?", "Единственность"],
  forced: ["Forced cells", "Однозначные клетки"],
  all: ["All solutions", "Все решения"],
  working: ["Working", "Идёт поиск"],
  seconds: ["s", "с"],
  best: ["best so far", "пока лучшее"],
  bound: ["bound", "оценка"],
  stop: ["Stop", "Стоп"],
  again: ["Try again", "Повторить"],
  stopped: ["Stopped before there was an answer.", "Остановлено: ответа пока нет."],
  memory: [
    "This needs more memory than the page has. Try a smaller board, or the command.",
    "Странице не хватило памяти. Попробуйте поле поменьше или программу для командной строки.",
  ],
  fault: ["The engine has failed on this. Your work is safe.", "В решателе произошёл сбой. Ваша работа цела."],
  certified: ["Proved", "Доказано"],
  certifiedMeans: [
    "An independent referee checked the proof against the rules.",
    "Независимый судья сверил доказательство с правилами.",
  ],
  solved: ["Not proved", "Не доказано"],
  solvedMeans: [
    "The solution was checked. That the search missed none is not.",
    "Решение проверено, а то, что поиск ничего не пропустил, — нет.",
  ],
  bounded: ["No answer", "Нет ответа"],
  boundedMeans: ["The search reached a limit before it finished.", "Поиск упёрся в предел и не закончился."],
  solutionPicture: ["The solution", "Решение"],
  cutShort: ["The rest is in the downloaded result.", "Продолжение — в скачанном результате."],
  method: ["How it was solved", "Как это решено"],
  model: ["model", "модель"],
  algorithm: ["algorithm", "алгоритм"],
  size: ["size", "размер"],
  query: ["query", "запрос"],
  contradiction: ["contradiction", "противоречие"],
  passedOver: ["What was tried first", "Что проверялось сначала"],
  savePicture: ["Download the picture", "Скачать рисунок"],
  saveResult: ["Download the result", "Скачать результат"],
  one: ["The solution is the only one.", "Решение единственное."],
  several: ["There is a second solution.", "Есть и второе решение."],
  none: ["There is no solution.", "Решений нет."],
  allForced: ["Every cell is forced.", "Все клетки определены однозначно."],
  someOpen: ["Solutions differ only in the marked cells.", "Решения различаются только в отмеченных клетках."],
  of: ["of", "из"],
  andMore: ["and perhaps more", "и, возможно, есть ещё"],
  previous: ["Previous", "Предыдущее"],
  following: ["Next", "Следующее"],

  founding: ["Founding puzzles", "Основные задачи"],
  relatives: ["Relatives", "Родственные задачи"],
  constraints: ["Constraint puzzles", "Задачи с ограничениями"],
  "pencil/shading": ["Pencil puzzles: shading", "Головоломки: закраска"],
  "pencil/loops": ["Pencil puzzles: loops", "Головоломки: петли"],
  "pencil/paths": ["Pencil puzzles: paths", "Головоломки: пути"],
  "pencil/regions": ["Pencil puzzles: regions", "Головоломки: области"],
  "pencil/numbers": ["Pencil puzzles: numbers", "Головоломки: числа"],
  "pencil/objects": ["Pencil puzzles: objects", "Головоломки: фигуры"],
  contest: ["Contest problems", "Олимпиадные задачи"],
  exam: ["Exam variants of the robot", "ЕГЭ, задание 18: варианты робота"],
} as const satisfies Record<string, [string, string]>;

export type Label = keyof typeof LABELS;

export const isLabel = (name: string): name is Label => name in LABELS;

export function say(label: Label): string {
  return LABELS[label][document.documentElement.lang === "ru" ? 1 : 0];
}

/** Puts the page into a language: each element names its text in `data-say`, or its accessible name in `data-name`. */
export function speak(language: string): void {
  document.documentElement.lang = language.startsWith("ru") ? "ru" : "en";
  for (const element of document.querySelectorAll<HTMLElement>("[data-say], [data-name]")) {
    const { say: text = "", name = "" } = element.dataset;
    if (isLabel(text)) element.textContent = say(text);
    if (isLabel(name)) element.ariaLabel = element.title = say(name);
    if (isLabel(name) && element instanceof HTMLInputElement) element.placeholder = say(name);
  }
}
