//! Boards as people paste them. Each is compared cell by cell with the plain board.

use gridproof::Puzzle;

use crate::support::answer;

/// A puzzle with this `[input]`, whose answer does not matter.
fn reading(input: &str) -> Puzzle {
    Puzzle::from_toml(&format!("answer = '{{rows}}'\nplace = {{}}\ninput = {{ {input} }}")).unwrap()
}

fn builtin(name: &str) -> Puzzle {
    Puzzle::builtin(name).unwrap()
}

fn read(puzzle: &Puzzle, text: &str) -> Result<String, String> {
    puzzle.board(text).map(|board| board.to_text()).map_err(|error| error.to_string())
}

#[track_caller]
fn same(puzzle: &Puzzle, plain: &str, texts: &[&str]) {
    let due = read(puzzle, plain).unwrap();
    let wrong = texts.iter().map(|text| (text, read(puzzle, text))).filter(|(_, found)| found.as_ref() != Ok(&due));
    let wrong: String = wrong.map(|(text, found)| format!("{text:?} gave {found:?}\n")).collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[track_caller]
fn refuses(puzzle: &Puzzle, texts: &[&str]) {
    let taken: Vec<_> = texts.iter().filter_map(|text| Some((text, read(puzzle, text).ok()?))).collect();
    assert!(taken.is_empty(), "{taken:#?}");
}

const TABLE: &str = "7 -20 3\n12 2 15";

#[test]
fn numbers_from_programs() {
    let texts = [
        "[\n  [7, -20, 3],  # top\n  [12, 2, 15],\n]",
        "((7, -20, 3), (12, 2, 15))",
        "[[  7 -20\n    3]\n [ 12   2  15]]",
        ">>> a\narray([[ 7., -20., 3.],\n       [12., 2., 15.]], dtype=float32)",
        ">>> a = [[7, -20, 3],\n...      [12, 2, 15]]",
        "import numpy as np\na = np.array([[7, -20, 3], [12, 2, 15]])\nprint(solve(a))",
        "[[np.int64(7), np.int64(-20), np.int64(3)], [np.int64(12), np.int64(2), np.int64(15)]]",
        "[7, -20, 3]\n[12, 2, 15]",
        "const int R = 2, C = 3;\nint a[2][3] = {{7, -20, 3}, /* low */ {12, 2, 15}};",
        "std::vector<std::vector<int>> a{{7,-20,3},{12,2,15}};",
        "int[][] a = new int[][]{new int[]{7, -20, 3}, new int[] {12, 2, 15}};",
        "var a = List.of(List.of(7, -20, 3), List.of(12, 2, 15));",
        "var a = new int[,] { { 7, -20, 3 }, { 12, 2, 15 } };",
        "const a: number[][] = [[7,\u{a0}-20, 3], [12, 2, 15]]; // slow",
        "let a: Vec<Vec<i32>> = vec![vec![7, -20, 3], vec![12, 2, 15]];",
        "let a: [[i32; 3]; 2] = [[7, -20, 3], [12, 2, 15]];",
        "a := [][]int{\n\t{7, -20, 3},\n\t[]int{12, 2, 15},\n}",
        "val a = arrayOf(intArrayOf(7, -20, 3), intArrayOf(12, 2, 15))",
        "A = [7 -20 3; 12 2 15];",
        "A = [7, -20, 3 % top\n     12, 2, 15]",
        "m <- rbind(c(7, -20, 3), c(12, 2, 15))",
        "     [,1] [,2] [,3]\n[1,]    7  -20    3\n[2,]   12    2   15",
        "```\n   low  mid  top\n0    7  -20    3\n1   12    2   15\n```",
        "{\"name\": \"one\", \"grid\": [[7, -20, 3], [12, 2, 15]]}",
    ];
    same(&builtin("robot"), TABLE, &texts);
}

#[test]
fn numbers_from_messages() {
    let texts = [
        "Example 1:\n\n**Input:** grid = [[7,-20,3],[12,2,15]]\n**Output:** 9\n**Explanation:** not [[1,2],[3,4]].",
        "Input: grid = [[7,-20,3],[12,2,15]] Output: 9",
        "Sample Input\n7 -20 3\n12 2 15\nSample Output\n1 2 3",
        "Why does `[[7,-20,3],[12,2,15]]` give 9? I expected 10.",
        "Ann wrote:\n> > 7 -20 3\n> > 12 2 15\n\nAny idea why this fails?",
        "My board:\n```text\n7 -20 3\n12 2 15\n```\nIt should give 5 or 6",
        "```7 -20 3\n12 2 15```",
        "# from the exam\n7 -20 3  # top row\n12 2 15 // 2",
        "text = '''\n7 -20 3\n12 2 15\n'''",
        "| A | B | C |\n|:--|--:|:-:|\n| 7 | -20 | 3 |\n| 12 | 2 | 15 |",
        "| 7 | -20 | 3 |\n|---|---|---|\n| 12 | 2 | 15 |",
        "|  |  |  |\n|-|-|-|\n| 7 | -20 | 3 |\n| 12 | 2 | 15 |",
        "col 1 | col 2 | col 3\n--- | --- | ---\n7 | -20 | 3\n12 | 2 | 15",
        "|    | 0 | 1 | 2 |\n|---:|--:|--:|--:|\n|  0 | 7 | -20 | 3 |\n|  1 | 12 | 2 | 15 |",
        "| row | A | B | C |\n|---|---|---|---|\n| 1 | 7 | -20 | 3 |\n| 2 | 12 | 2 | 15 |",
        "┌────┬─────┬────┐\n│  7 │ -20 │  3 │\n├────┼─────┼────┤\n│ 12 │   2 │ 15 │\n└────┴─────┴────┘",
    ];
    same(&builtin("robot"), TABLE, &texts);
    same(&builtin("robot"), "1 2\n3 4\nwall right A1", &["a = {{1, 2}, {3, 4}};\nwall right A1"]);
}

#[test]
fn letters_from_programs_and_messages() {
    let texts = [
        "['#@a', '.A#']",
        "[“#@a”, “.A#”]",
        "[[‘#’, ‘@’, ‘a’], [‘.’, ‘A’, ‘#’]]",
        "grid = [\n  '#@a',  # first\n  '.A#',\n]",
        "[list('#@a'), list('.A#')]",
        "[[#, @, a], [., A, #]]",
        "String[] g = {\"#@a\", \".A#\"};",
        "let g = vec![\"#@a\".to_string(), String::from(\".A#\")];",
        "val g = arrayOf(\"#@a\", \".A#\")",
        "np.array(['#@a', '.A#'])",
        "g = \"\"\"#@a\n.A#\"\"\"",
        "g = \"#@a\\n.A#\"",
        "'#@a',\n'.A#'",
        "Input: #@a\n.A#\nOutput: 1",
        "> #@a\n> .A#",
        "+---+\n|#@a|\n|.A#|\n+---+",
        "   0  1  2\n0  #  @  a\n1  .  A  #",
    ];
    same(&builtin("keys"), "#@a\n.A#", &texts);
    same(&builtin("kings"), "8", &["Input: n = 8\nOutput: 16", "int n = 8;", "```\n8\n```"]);
}

#[test]
fn what_would_have_to_be_guessed_or_computed_is_refused() {
    let texts = [
        "np.array([[1, 2], [3, 4]]).T",
        "[[1, 2], [3, 4]][::-1]",
        "[[1, 2]] * 3",
        "[1 2; 3 4]'",
        "cbind(\n  c(1, 2),\n  c(3, 4)\n)",
        "matrix(c(1, 2, 3, 4), nrow = 2)",
        "[range(1, 3), range(2, 4)]",
        "vec![vec![0; 3]; 2]",
        "[[1, 2, 3]; 2]",
        "[[1, 2], [3, 4]], [5, 6]]",
        "[[1, 2], [3, 4], 5]",
        "[[1, 2], [3, 4]",
        "[[1,,2], [3,,4]]",
        "[[1,000, 2], [3,000, 4]]",
        "[[1,5 2,5] [3,5 4,5]]",
        "[[1 2 ... 8 9]\n ...\n [1 2 ... 8 9]]",
        "[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]",
        "a = [[1, 2]]\nb = [[3, 4]]",
        "Input: a = [[1]]\nOutput: 1\nInput: a = [[2]]\nOutput: 2",
        "[[1, 2], [3, 4]], k = 7",
        "1 2\nand then this row\n3 4",
        "1 2\nthree four",
        "1 2 3\n- - -\n4 5 6",
        "1 2\n3 4\n# 5",
        "#N/A,2\n3,4",
        "1,2\n#REF!,#REF!",
        "np.transpose(np.array([[1, 2], [3, 4]]))",
        "a = {\n{1, 2},\n{3, 4},",
        "1 2\n3 4\nwal right A1",
        "{{1, 2}, {3, 4}}\nwalls right A1",
        "[[1, 2]],\n3, 4],\n[5, 6]]",
        "1 2 3\n7abc 9",
        "1 2 3\n4'5 6",
        "1 2\n3 4\nwanted = 8 7",
        "1 2 #REF\n3 4 #REF",
        "| 0 | 1 |\n|---|---|\n| 5 | 6 |",
        "+---+---+\n| 1 | 2 |\n+   +---+\n| 3   4 |\n+---+---+",
    ];
    refuses(&builtin("robot"), &texts);
    let error = read(&builtin("robot"), "> int a[2][2] = {{1, 2},\n>   {3, x}};").unwrap_err();
    assert!(error.contains("line 2, column 9: cell B2: found `x`") && error.contains(">   {3, x}};"), "{error}");
}

#[test]
fn a_token_is_never_decoration() {
    let signs = reading(r##"cells = { "#" = 1, ">" = 2, "|" = 3, "-" = 4, "+" = 5, "[" = 6, "]" = 7, "/" = 8 }"##);
    for plain in ["+-+\n|#|\n+-+\n", ">##\n>--\n", "[[#]]\n[[-]]\n", "###\n//#\n---\n"] {
        let strings = format!("{:?}", plain.lines().collect::<Vec<_>>());
        assert_eq!(read(&signs, plain).unwrap(), plain);
        same(&signs, plain, &[&format!("```\n{plain}```"), &strings]);
    }
    let dashes = reading("cells = { '-' = 0, x = 1 }");
    same(&dashes, "x--\n---\n--x", &["|x|-|-|\n|---|---|---|\n|-|-|-|\n|-|-|x|", "+---+\n|x--|\n|---|\n|--x|\n+---+"]);
    refuses(&dashes, &["x--\n-+-\n--x", "x--\n-----\n--x", "x--\n#-#\n--x"]);
}

#[test]
fn a_token_may_hold_punctuation() {
    let notes = reading(r#"cells = { "C," = 1, C = 2, "D;" = 3, "e|f" = 4, ",," = 5 }"#);
    for plain in ["C, C, C\nC C, D;\n", "C,\nD;\n,,\ne|f\n", "D; e|f C,\nC C C\n"] {
        assert_eq!(read(&notes, plain).unwrap(), plain);
    }
    same(&notes, "C, C\nC C,", &["\"C,\",C\nC,\"C,\"", "C,\tC\nC\tC,"]);
}

#[test]
fn inputs_go_by_name() {
    let texts = [
        "grid = [[1,2],[3,4]], b = 6, a = 5",
        "b = 6, grid = [[1,2],[3,4]], a = 5",
        "b = 6\na = 5\n1 2\n3 4",
        "1 2\n3 4\nB = 6\nA = 5",
        "int b = 6; // a = 9\nint g[2][2] = {{1,2},{3,4}};\nconst int a = 5;",
        "let b: i32 = 6;\na := 5\n1 2\n3 4",
        "{\"b\": 6, \"grid\": [[1,2],[3,4]], \"a\": 5}",
        "Input\ngrid =\n[[1,2],[3,4]]\nb =\n6\na =\n5\nOutput\n7",
        "grid = [[1,2],[3,4]], x = 5, y = 6",
        "solve([[1,2],[3,4]], 5, 6)",
    ];
    let puzzle = reading("cells = 'numbers', footer = ['a', 'b']");
    same(&puzzle, "1 2\n3 4\n5 6", &texts);
    refuses(&puzzle, &["a = 5, g = [[1]], b = 6, a = 7", "g = [[1]]\na = 5\nb = 2 * 3", "g = [[1]], a = 5, b = 1.5"]);
    same(&builtin("mine"), "1 3 2\n.#g", &["k = 2, cols = 3, rows = 1\n.#g", "k = 2\n.#g", "g = ['.#g'], k = 2"]);
    let defaulted = Puzzle::from_toml("answer = '{k}'\nparams.k = 1\ninput.cells = 'numbers'").unwrap();
    for text in ["k = 2\n1 2\n3 4", "int k = 2;\n[[1, 2]]", "Try this with k = 2:\n1 2\n3 4"] {
        assert_eq!(answer(&defaulted, text).as_deref(), Ok("2"), "{text}");
    }
    refuses(&defaulted, &["int k = n - 1;\n1 2\n3 4", "1 2\n3 4, k = 2"]);
}

#[test]
fn one_board_from_a_program_is_one_case() {
    let texts = ["Input: seats = [[\".\",\"x\"]]\nOutput: 1", "['.x']", "m = 1, n = 2, seats = ['.x']", "1\n['.x']"];
    same(&builtin("exam-seats"), "1\n1 2\n.x", &texts);
}

/// The rows of a Sudoku with boxes of `side`, of which the second is empty.
fn sudoku(side: usize, blank: &str) -> Vec<Vec<String>> {
    let cell = |row: usize, col: usize| match (row * side + row / side + col) % (side * side) + 1 {
        _ if row == 1 || (row + 2 * col).is_multiple_of(5) => blank.to_owned(),
        number => number.to_string(),
    };
    (0..side * side).map(|row| (0..side * side).map(|col| cell(row, col)).collect()).collect()
}

#[test]
fn sudokus_in_their_customary_layouts() {
    for (side, blank) in [2, 3, 4].into_iter().flat_map(|side| [".", "0", "-", "_"].map(|blank| (side, blank))) {
        let grid = sudoku(side, blank);
        let drawn = |[gap, bar, edge, rule]: [&str; 4]| {
            let boxes = |row: &Vec<String>| row.chunks(side).map(|cells| cells.join(gap)).collect::<Vec<_>>().join(bar);
            let rows: Vec<String> = grid.iter().map(|row| format!("{edge}{}{edge}\n", boxes(row))).collect();
            let bands = rows.chunks(side).map(<[String]>::concat).collect::<Vec<_>>().join(rule);
            if edge.is_empty() { bands } else { format!("{rule}{bands}{rule}") }
        };
        let rule = |dash: &str, joint| vec![dash.repeat(2 * side + 1); side].join(joint) + "\n";
        let plain = drawn([" ", " ", "", ""]);
        let mut texts = vec![
            drawn([" ", " | ", "", &rule("-", "+")]),
            drawn([" ", "|", "|", &rule("-", "+")]),
            drawn([" ", " ║ ", "║", &rule("═", "╬")]),
            drawn([" │ ", " ┃ ", "┃", &rule("━", "╋")]),
            plain.replace('\n', " "),
        ];
        if side < 4 {
            let rows = drawn(["", "", "", ""]);
            let titled = ["Grid 07\n", "#Aanon\n#B 1-2-2003\n", "[Puzzle]\n"].map(|title| format!("{title}{rows}"));
            texts.extend([rows.replace('\n', ""), rows.replace('\n', " "), drawn(["", " ", "", "\n"])]);
            texts.extend([format!("{:?}", rows.lines().collect::<Vec<_>>()), drawn(["", "|", "", "-----------\n"])]);
            texts.extend([format!("{0} {0}\n{rows}", side * side), rows].into_iter().chain(titled));
        }
        same(&builtin("sudoku"), &plain, &texts.iter().map(String::as_str).collect::<Vec<_>>());
    }
    refuses(&builtin("sudoku"), &["1..43..2.1..4.2", "1..4\n3.2\n.1..\n4.2.", "4 4 1 2 3 4 3 4 1 2 2 1 4 3 4 3"]);
}

#[test]
fn unspaced_digits_are_cells_where_a_column_is_impossible() {
    let (robot, sized) = (builtin("robot"), builtin("heavy-cells"));
    same(&robot, "1 2 3\n0 5 6", &["123\n056", "['123', '056']"]);
    same(&robot, "1 2 3\n4 5 6\n7 8 9", &["3\n123\n456\n789", "3 3\n123\n456\n789"]);
    same(&sized, "2 3\n1 2 3\n4 5 6", &["2 3\n123\n456"]);
    same(&sized, "2 2\n12 34\n56 78", &["2 2\n12\n34\n56\n78"]);
    refuses(&sized, &["2 2\n12 34", "2 3\n1 2 3\n4 56", "2 3\n123\n45"]);
    for (text, rows, is_noted) in [("123\n456", 2, true), ("2\n10\n20", 3, false), ("12\n7\n305", 3, false)] {
        let board = robot.board(text).unwrap();
        let has_note = board.notes().iter().any(|note| note.contains("put spaces between"));
        assert_eq!((board.rows(), board.cols(), has_note), (rows, 1, is_noted), "{text}");
    }
    let column = robot.board("[[3], [100], [200], [300]]").unwrap().to_text();
    assert_eq!(robot.board(column).map(|board| (board.rows(), board.cols())).unwrap(), (4, 1));
}
