//! Random rules on random boards: the compiler, the planner and the lowerings against brute force.

use gridproof::{Error, ErrorKind, Puzzle};

use crate::support::{Dice, cross_check, limits, seeds};

/// Fills in each `«name»` of `template` with one of that name's choices, which may hold more, to `depth`.
fn expand(dice: &mut Dice, template: &str, depth: usize) -> String {
    let Some((before, rest)) = template.split_once('«') else { return template.to_owned() };
    let (name, after) = rest.split_once('»').unwrap();
    let choices = GRAMMAR.iter().find(|rule| rule.0 == name).unwrap().1.split(" ¦ ");
    let choice = dice.pick(&choices.filter(|choice| depth > 0 || !choice.contains('«')).collect::<Vec<_>>());
    format!("{before}{}{}", expand(dice, choice, depth.saturating_sub(1)), expand(dice, after, depth))
}

const GRAMMAR: [(&str, &str); 22] = [
    (
        "number",
        "value ¦ value ¦ 1 ¦ -value ¦ abs(value) ¦ row - col ¦ value * row ¦ value % 3 ¦ (value + col) / 2 ¦ if(«test», value, 2) ¦ count(«shape», red) ¦ sum(«shape», value) ¦ max(here | sides, value)",
    ),
    (
        "test",
        "red ¦ !red ¦ value > 0 ¦ value != 2 ¦ row == 1 ¦ col <= 2 ¦ wall(up | left) ¦ (row + col) % 2 == 0 ¦ (red -> value < 3) ¦ top_left | bottom_right",
    ),
    (
        "shape",
        "sides ¦ corners ¦ right ¦ (right | down) ¦ leap(1, 2) ¦ leap(0, 2) ¦ step(1, -1) ¦ square(1) ¦ (diamond(2) - sides) ¦ cross(2) ¦ rook(true) ¦ rook(!red) ¦ bishop(true) ¦ ray(down | left, value > 0) ¦ same(value) ¦ (same(row) | same(col)) ¦ (sides & value >= here.value) ¦ if(red, sides, corners) ¦ (row == here.row + 1 && col != here.col) ¦ (row + col < here.row + here.col) ¦ (abs(row - here.row) == 1 && col > 1) ¦ (row + col == here.row + 1)",
    ),
    (
        "moves",
        "right | down ¦ right | down ¦ left | up ¦ right | down | down_right ¦ down | down_left | right ¦ right | up_right | step(0, 2) ¦ ray(right | down, true) ¦ sides ¦ sides ¦ right | up | down ¦ «shape»",
    ),
    (
        "gain",
        "«number» ¦ «number» ¦ if(first, 0, abs(value - prev.value)) ¦ if(first || row > prev.row, value, 1) ¦ walled + 1 ¦ if(!first && prev.right, 3, value) ¦ value + s % 2 ¦ if((total + value) % 2 == 0, value, 0) ¦ value * (steps % 2)",
    ),
    (
        "next",
        "s ¦ s + red ¦ s + value ¦ max(s, value) ¦ min(s, «number») ¦ (s + value) % 3 ¦ if(red, s + 1, s) ¦ if(red, 0, min(s + 1, 2)) ¦ s + walled",
    ),
    (
        "allow",
        "true ¦ true ¦ true ¦ value >= prev.value ¦ value > prev.value ¦ abs(s) <= 2 ¦ steps <= 4 ¦ abs(total) < 9 ¦ !(red && prev.red) ¦ (steps + prev.total) % 3 != 2 ¦ total % -3 != -1",
    ),
    ("end", "bottom_right ¦ stuck ¦ true ¦ «test» ¦ stuck || red ¦ steps == 3 ¦ !first && s != 1"),
    ("sense", "min ¦ max"),
    (
        "score",
        "total ¦ total ¦ total ¦ steps ¦ s ¦ s ¦ value ¦ total - 2 * steps ¦ total + s + row ¦ total / 2 ¦ s * s",
    ),
    ("filter", "red ¦ s > 0 ¦ total % 2 == 0 ¦ steps >= 2 ¦ steps % 2 == 1 ¦ value > 0 ¦ total == max"),
    ("routes", "solutions ¦ solutions ¦ solutions ¦ where(«routes», «filter») ¦ arg«sense»(«routes», «score»)"),
    (
        "own",
        "ending ¦ starting ¦ starting ¦ where(«own», «filter») ¦ arg«sense»(«own», «score») ¦ where(solutions, value == here.value)",
    ),
    (
        "walk",
        "«sense» ¦ «sense»(«routes», «score») ¦ «sense»(«routes», «score») ¦ count(«routes») ¦ count(«routes») % 3 ¦ count(«routes») > 1 ¦ sum(board, count(«own»)) ¦ count(board, count(«own») == 0) ¦ sum(count(ending) > 0, «sense»(ending, «score»)) ¦ sum(count(starting) > 0, «sense»(arg«sense»(starting, «score»), «score»))",
    ),
    ("piece", "placed ¦ !placed ¦ pick == 1 ¦ pick > here.pick ¦ placed && red"),
    (
        "require",
        "true ¦ true ¦ true ¦ placed -> count(«shape» - here, placed) == 0 ¦ count(«shape», placed) <= 1 ¦ count(here | «shape», «piece») >= 1 ¦ red -> placed ¦ red -> !placed ¦ connected(«piece») ¦ red || connected(placed) ¦ sum(same(row), pick * value) != 2 ¦ placed -> count(rook(!placed)) < 3 ¦ count(placed) % 2 == 0 ¦ abs(pick - sum(right, pick)) <= 1 ¦ max(here | down, pick) > 0 || value < 2 ¦ count(same(pick) & sides) < 2 ¦ if(placed, value, count(sides, placed)) >= 1",
    ),
    (
        "worth",
        "total ¦ count(placed) ¦ sum(board, pick * value) ¦ count(board, placed && count(sides, placed) == 0) ¦ max(board, pick * row)",
    ),
    (
        "place",
        "max ¦ max ¦ max ¦ min ¦ count(solutions) ¦ count(solutions) > 2 ¦ count(argmax(solutions, total)) ¦ «sense»(arg«sense»(solutions, «worth»), «worth») ¦ max(where(solutions, count(placed) <= 2), «worth») ¦ grid(pick)",
    ),
    ("figure", "square ¦ diamond ¦ cross"),
    // Any number, truth or set, with no regard for where it may stand. `own` and `mine` are what the verb adds.
    (
        "N",
        "0 ¦ 1 ¦ 2 ¦ rows ¦ value ¦ value ¦ row ¦ col ¦ own ¦ own ¦ total ¦ («T») ¦ -(«N») ¦ («N» + «N») ¦ («N» - «N») ¦ («N» * «N») ¦ («N» / «N») ¦ («N» % «N») ¦ abs(«N») ¦ «sense»(«N», «N») ¦ if(«T», «N», «N») ¦ here.(«N») ¦ here.(«N») ¦ prev.(«N») ¦ count(«S») ¦ count(«S», «T») ¦ sum(«S», «N») ¦ «sense»(«S», «N»)",
    ),
    (
        "T",
        "true ¦ false ¦ red ¦ top_left ¦ wall(up) ¦ mine ¦ mine ¦ («N» < «N») ¦ («N» == «N») ¦ («N» >= «N») ¦ (!«T») ¦ («T» && «T») ¦ («T» || «T») ¦ («T» -> «T») ¦ here.(«T») ¦ prev.(«T»)",
    ),
    (
        "S",
        "here ¦ board ¦ sides ¦ right ¦ down ¦ A1 ¦ «T» ¦ «figure»(«N») ¦ step(«N», «N») ¦ leap(1, «N») ¦ rook(«T») ¦ same(«N») ¦ («S» | «S») ¦ («S» & «S») ¦ (sides - «S») ¦ where(«S», «T») ¦ arg«sense»(«S», «N») ¦ if(«T», «S», «S») ¦ here.(«S») ¦ prev.(«S»)",
    ),
];

/// Rules made from `template`, and a board for them.
fn draw(seed: u64, template: &str, depth: usize, sizes: &[(usize, usize)]) -> (String, String) {
    let mut dice = Dice::new(seed);
    let cells = "input.cells = { numbers = 'plain', r = ['red', 2], R = ['red', -1] }";
    let rules = format!("{cells}\n{}", expand(&mut dice, template, depth));
    let (rows, cols) = dice.pick(sizes);
    (rules, dice.grid(rows, cols, &["0", "1", "2", "3", "5", "-2", "r", "R"], " ") + &dice.walls(rows, cols))
}

/// Checks rules made from `template`, and that brute force, or at least a second back end, usually took part.
fn hold_equal(template: &str, usual: u64, sizes: &[(usize, usize)]) {
    let mut compared = 0;
    for seed in seeds(usual) {
        let (rules, text) = draw(seed, template, usize::MAX, sizes);
        let board = Puzzle::from_toml(&rules)
            .and_then(|puzzle| puzzle.board(&text))
            .unwrap_or_else(|error| panic!("{rules}\n{error}"));
        compared += u64::from(cross_check(&board, &format!("seed {seed}\n{rules}\n{text}")) >= 2);
    }
    assert!(compared * 10 >= seeds(usual).end * 8, "only {compared} boards were compared");
}

#[test]
fn walks() {
    let template = r#"answer = "{«walk»} {«walk»}"
        [walk]
        start = "«test»"
        moves = "«moves»"
        on = "value != 5 || «test»"
        cross = "red && «test»"
        state.s = { start = "0 + red", next = "«next»" }
        gain = "«gain»"
        allow = "«allow»"
        end = "«end»""#;
    hold_equal(template, 1200, &[(1, 1), (1, 4), (2, 2), (2, 3), (3, 2), (3, 3)]);
}

#[test]
fn conflicts() {
    let template = "answer = '{«sense»}'\nplace = { on = 'value != 5', gain = '«number»', conflict = '«shape»' }";
    hold_equal(template, 500, &[(1, 5), (3, 3), (3, 4), (4, 3)]);
}

#[test]
fn placements() {
    for picks in [1, 2] {
        let place = format!(
            "on = 'value != 5', picks = [1, {picks}], gain = '«number»', conflict = 'if(«test», «shape», false)'"
        );
        hold_equal(
            &format!("answer = '{{«place»}}'\nplace = {{ {place}, require = ['«require»', '«require»'] }}"),
            200,
            &[(1, 1), (1, 4), (2, 2), (2, 3)],
        );
    }
}

#[test]
fn blasts() {
    let rest = "from = '«test»', breaks = 'value != 5', gain = 'max(0, «number»)'";
    for shapes in
        ["clears = 'square(1) | «figure»(2)', wastes = '«figure»(1)'", "clears = 'inner | «shape»', wastes = 'inner'"]
    {
        hold_equal(
            &format!("answer = '{{max}}'\nlet.inner = '«shape»'\nblast = {{ {rest}, {shapes} }}"),
            100,
            &[(1, 6), (2, 3), (2, 4)],
        );
    }
}

/// Most of these rules are refused, and many have no value on their board. Back ends may differ on whether
/// a part with no value is ever evaluated, but never on an answer.
#[test]
fn any_expression_in_any_key() {
    let walk = "extends = 'robot'\nlet = { own = 's', mine = 'first' }\nwalk.state.s = { start = 0, next = 's + red' }";
    let place = "let = { own = 'pick', mine = 'placed' }\nplace.picks = [1, 2]";
    let blast = "let = { own = '1', mine = 'red' }\nanswer = '{max}'";
    let templates = [
        format!("{walk}\nwalk.gain = '«N»'"),
        format!("{walk}\nwalk.allow = '«T»'\nwalk.end = '«T»'"),
        format!("{walk}\nwalk.moves = '«S»'\nwalk.allow = 'steps < 3'"),
        format!("{walk}\nwalk.start = '«S»'\nwalk.state.t = {{ start = 0, next = '«N»' }}\nwalk.gain = 't'"),
        format!("{walk}\nanswer = '{{«sense»(where(solutions, «T»), «N»)}}'"),
        format!("{walk}\nanswer = '{{grid(count(ending, «T») + «N»)}}'"),
        format!("{place}\nanswer = '{{count(solutions)}}'\nplace.require = '«T»'"),
        format!("{place}\nanswer = '{{«sense»(solutions, sum(«S», «N»))}}'"),
        format!("{place}\nanswer = '{{max}}'\nplace.conflict = '«S»'\nplace.gain = '«N»'"),
        format!("{blast}\nblast = {{ from = '«S»', clears = '«S»', gain = 'abs(«N»)' }}"),
    ];
    let mut compared = 0;
    for (seed, template) in seeds(2000).zip(templates.iter().cycle()) {
        let (rules, text) = draw(seed, template, 3, &[(1, 1), (1, 3), (2, 2)]);
        let Ok(board) = Puzzle::from_toml(&rules).and_then(|puzzle| puzzle.board(&text)) else { continue };
        let comparison = board.cross_check(&limits());
        let verdicts: Vec<_> = comparison.verdicts().collect();
        let story = format!("seed {seed}\n{rules}\n{text}\n{verdicts:#?}");
        let rejected = |error: &Error| error.kind() == ErrorKind::Rejected;
        assert!(!verdicts.iter().any(|verdict| verdict.1.is_err_and(rejected)), "{story}");
        let answers: Vec<&str> = verdicts.iter().filter_map(|verdict| verdict.1.ok()).collect();
        assert!(answers.iter().all(|answer| *answer == answers[0]), "{story}");
        compared += u64::from(answers.len() >= 2);
    }
    assert!(compared * 10 >= seeds(2000).end, "only {compared} boards were compared");
}
