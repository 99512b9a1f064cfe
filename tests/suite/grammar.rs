//! A grammar of rules files, to draw from at random.

use crate::support::Dice;

/// Fills in each `«name»` of `template` with one of that name's choices, which may hold more, to `depth`. Each part
/// then passes through `write`, with its name.
pub fn expand(dice: &mut Dice, template: &str, depth: usize, write: &mut dyn FnMut(&str, String) -> String) -> String {
    let Some((before, rest)) = template.split_once('«') else { return template.to_owned() };
    let (name, after) = rest.split_once('»').unwrap();
    let choices = GRAMMAR.iter().find(|rule| rule.0 == name).unwrap().1.split(" ¦ ");
    let choice = dice.pick(&choices.filter(|choice| depth > 0 || !choice.contains('«')).collect::<Vec<_>>());
    let part = expand(dice, choice, depth.saturating_sub(1), write);
    format!("{before}{}{}", write(name, part), expand(dice, after, depth, write))
}

/// The tokens of the boards that are drawn.
pub const CELLS: &str = "input.cells = { numbers = 'plain', r = ['red', 2], R = ['red', -1] }";
pub const TOKENS: [&str; 8] = ["0", "1", "2", "3", "5", "-2", "r", "R"];

const GRAMMAR: &[(&str, &str)] = &[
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
        "sides ¦ corners ¦ right ¦ (right | down) ¦ leap(1, 2) ¦ leap(0, 2) ¦ step(1, -1) ¦ square(1) ¦ (diamond(2) - sides) ¦ cross(2) ¦ rook(true) ¦ rook(!red) ¦ bishop(true) ¦ ray(down | left, value > 0) ¦ same(value) ¦ (same(row) | same(col)) ¦ (sides & value >= here.value) ¦ if(red, sides, corners) ¦ (row == here.row + 1 && col != here.col) ¦ (row + col < here.row + here.col) ¦ (abs(row - here.row) == 1 && col > 1) ¦ (row + col == here.row + 1) ¦ (same(value) & rook(true)) ¦ (bishop(!red) & value == here.value) ¦ (row + col == here.row + here.col && red) ¦ (same(value) & (same(row) | sides)) ¦ block(2, 3) ¦ block(value, 2) ¦ diamond(value) ¦ group(value) ¦ group(red) ¦ reach(corners & red & here.red) ¦ reach(sides & value > here.value)",
    ),
    (
        "moves",
        "right | down ¦ right | down ¦ left | up ¦ right | down | down_right ¦ down | down_left | right ¦ right | up_right | step(0, 2) ¦ (rook(!red) & cross(1)) ¦ ray(right | down, true) ¦ sides ¦ sides ¦ right | up | down ¦ «shape»",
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
        "«sense» ¦ «sense»(«routes», «score») ¦ «sense»(«routes», «score») ¦ count(«routes») ¦ count(«routes») % 3 ¦ count(«routes») > 1 ¦ sum(board, count(«own»)) ¦ count(board, count(«own») == 0) ¦ sum(red, count(board, count(«own», value >= here.here.value) > 0)) ¦ sum(count(ending) > 0, «sense»(ending, «score»)) ¦ sum(count(starting) > 0, «sense»(arg«sense»(starting, «score»), «score»))",
    ),
    // What a route reads of the cells that it has been on: at a cell alone, and in a move.
    (
        "seen",
        "visited ¦ !visited ¦ (visited && red) ¦ (value > 0 -> !visited) ¦ count(sides, visited) <= 1 ¦ any(red, visited) ¦ all(value > 1, visited) ¦ count(visited) < 4 ¦ sum(red, value * visited) > 0 ¦ any(«shape», visited && «test») ¦ if(«test», visited, !red) ¦ count(rook(!visited)) > 0 ¦ any(red, visited && value == here.value) ¦ («seen» && «seen») ¦ («seen» || «test»)",
    ),
    (
        "fresh",
        "!visited ¦ !visited ¦ value != 5 && !visited ¦ !(visited || red) ¦ !visited && count(sides, visited) <= 1 ¦ !visited && «seen»",
    ),
    (
        "loot",
        "value ¦ if(visited, 0, value) ¦ value * !visited ¦ red && !visited ¦ 0 + («seen») ¦ if(first, 1, prev.(«seen»)) ¦ «gain»",
    ),
    ("forward", "right | down ¦ right | down ¦ left | up ¦ down | down_left | right ¦ ray(right | down, true) ¦ right"),
    (
        "trodden",
        "«walk» ¦ «walk» ¦ count(solutions, «seen») ¦ «sense»(«routes», count(visited)) ¦ «sense»(«routes», sum(visited, value)) ¦ «meeting»",
    ),
    // Several walkers, and what can be asked of them.
    ("walkers", "2 ¦ 2 ¦ 1 ¦ 0 ¦ [0, 2] ¦ [1, 2] ¦ [0, 'rows'] ¦ [2, 1]"),
    ("shared", "total ¦ total ¦ steps ¦ walkers ¦ count(visited) ¦ total - 2 * steps + walkers ¦ total % 3"),
    (
        "teams",
        "solutions ¦ solutions ¦ solutions ¦ where(«teams», «shared» > 1) ¦ arg«sense»(«teams», «shared») ¦ («teams» «combine» argmax(solutions, «shared»))",
    ),
    (
        "team",
        "«sense» ¦ «sense»(«teams», «shared») ¦ count(«teams») ¦ count(«teams») > 0 ¦ list(«teams», '{row},{col}')",
    ),
    // The routes that meet the cell at hand, and those that meet the cell that asks about it.
    ("combine", "& ¦ & ¦ | ¦ -"),
    (
        "met",
        "passing ¦ passing ¦ passing ¦ (passing & «routes») ¦ (passing & arg«sense»(solutions, «score»)) ¦ where(«met», «filter») ¦ arg«sense»(«met», «score») ¦ («met» «combine» «own») ¦ («routes» «combine» «own»)",
    ),
    ("far", "here.starting ¦ here.starting ¦ here.passing ¦ here.ending"),
    (
        "meeting",
        "grid(count(«met»)) ¦ grid(count(«met») % 3) ¦ grid(count(«met») > 0) ¦ grid(if(count(passing) > 0, «sense»(passing, «score»), 99)) ¦ grid(if(count(passing & argmin(solutions, steps)) > 0, «sense»(passing & argmin(solutions, steps), «score»), 99)) ¦ grid(sum(«shape», count(«far» «combine» «own»))) ¦ grid(count(board, count(«far» & «met») > 0)) ¦ grid(sum(count(here.starting & ending) > 0, «sense»(here.starting & ending, «score»))) ¦ count(«routes» «combine» «routes») ¦ list(«routes», '{row} {col}')",
    ),
    // State that takes endlessly many values, and rules that mostly keep it in order.
    (
        "drift",
        "max(1, s - value) ¦ max(s, value) + 1 ¦ min(s + value, 4) ¦ 2 * s + red ¦ s + value ¦ s / 2 + value + steps ¦ if(red, s - 1, s + 2) ¦ value - s ¦ s + (s > 1) ¦ s + total ¦ s * value ¦ if(s > 1, s - 3, s + 1)",
    ),
    (
        "budget",
        "true ¦ s >= 0 ¦ s <= 5 ¦ total < 9 ¦ s + total > 0 ¦ s != 2 ¦ steps <= 3 ¦ (steps > 0 || s > 0) ¦ (red -> s > prev.value) ¦ s >= prev.s ¦ («budget» && «budget») ¦ («budget» || red)",
    ),
    ("prize", "s ¦ s ¦ total ¦ steps ¦ steps + s ¦ s + total ¦ total - s ¦ min(s, total) ¦ -2 * s ¦ s * s"),
    (
        "optimum",
        "«sense»(solutions, «prize») ¦ «sense»(solutions, «prize») ¦ «sense»(where(solutions, s > 1), «prize») ¦ any(solutions, «prize» > 2) ¦ grid(if(count(ending) > 0, «sense»(ending, «prize»), 99)) ¦ grid(any(starting, «prize» < 2)) ¦ grid(count(board, any(«far» & ending, «prize» > 1)))",
    ),
    ("piece", "placed ¦ !placed ¦ pick == 1 ¦ pick > here.pick ¦ placed && red"),
    (
        "require",
        "true ¦ true ¦ true ¦ placed -> count(«shape» - here, placed) == 0 ¦ count(«shape», placed) <= 1 ¦ count(here | «shape», «piece») >= 1 ¦ red -> placed ¦ red -> !placed ¦ connected(«piece») ¦ red || connected(placed) ¦ sum(same(row), pick * value) != 2 ¦ placed -> count(rook(!placed)) < 3 ¦ count(placed) % 2 == 0 ¦ abs(pick - sum(right, pick)) <= 1 ¦ max(here | down, pick) > 0 || value < 2 ¦ count(same(pick) & sides) < 2 ¦ abs(sum(board, pick * value) - 3) > 1 ¦ min(count(placed), sum(same(col), pick) + 1) == max(value, count(sides, placed)) ¦ count(same(row), placed) <= 1 && count(board, !placed && col == here.col) >= rows - 1 ¦ if(placed, value, count(sides, placed)) >= 1",
    ),
    (
        "worth",
        "total ¦ count(placed) ¦ sum(board, pick * value) ¦ count(board, placed && count(sides, placed) == 0) ¦ max(board, pick * row) ¦ abs(2 * total - 3) ¦ min(total, 2 * count(placed))",
    ),
    (
        "place",
        "max ¦ max ¦ max ¦ min ¦ count(solutions) ¦ count(solutions) > 2 ¦ count(argmax(solutions, total)) ¦ «sense»(arg«sense»(solutions, «worth»), «worth») ¦ max(where(solutions, count(placed) <= 2), «worth») ¦ grid(pick)",
    ),
    // Pieces of several cells.
    ("maybe", "true ¦ true ¦ false"),
    (
        "pieces",
        "'here | right' ¦ 'here | right' ¦ 'here | right', 'here | down' ¦ '«piece shape»' ¦ '«piece shape»', '«piece shape»'",
    ),
    (
        "piece shape",
        "here ¦ here | left ¦ here | up | right ¦ block(1, rows) ¦ block(2, 2) ¦ here | down_left ¦ cross(1) - up ¦ block(1, 3) | down",
    ),
    (
        "bounty",
        "1 ¦ 1 ¦ «number» ¦ piece ¦ pick + value ¦ sum(region, value) ¦ product(region, value) ¦ max(region, «number») ¦ count(sides, !covered)",
    ),
    (
        "tiling",
        "true ¦ true ¦ true ¦ value == 5 || covered ¦ red -> covered ¦ red -> !covered ¦ count(placed) <= 2 ¦ placed -> sum(region, value) > 1 ¦ count(piece == 2) < 3 ¦ count(same(row), covered) «is» «few» ¦ all(sides - region, piece != here.piece || !covered) ¦ connected(covered) ¦ count(region, red) < 2",
    ),
    ("haul", "total ¦ total ¦ count(covered) ¦ sum(covered, value)"),
    // Rules that are often a cut or a flow.
    ("one or two", "1 ¦ 1 ¦ 1 ¦ 2"),
    (
        "goal",
        "max ¦ max ¦ min ¦ any(solutions) ¦ «sense»(where(solutions, any(top_left, placed)), 3 - 2 * total) ¦ «sense»(solutions, total + sum(board, «pair cost»))",
    ),
    (
        "pair cost",
        "0 ¦ count(sides, placed) ¦ -2 * count(sides, placed) ¦ count(«shape», !placed) * value ¦ sum(sides, abs(pick - here.pick)) ¦ -sum(right | down, if(placed == here.placed, 0, abs(value - here.value))) ¦ if(red, 1, -1) * count(down, placed) ¦ any(right, placed) ¦ max(here | left, pick * value) ¦ sum(sides, placed || here.placed)",
    ),
    (
        "pair rule",
        "true ¦ true ¦ true ¦ red -> placed ¦ red -> !placed ¦ placed -> all(«shape», placed) ¦ placed || all(sides, placed) ¦ !placed || !any(right, placed) ¦ all(down, pick >= here.pick) ¦ red -> count(here | right, placed) == 1 ¦ all(right, placed != here.placed) ¦ pick + 2 * sum(left, pick) «is» 2 ¦ if(placed, value > 0, value < 3)",
    ),
    (
        "quota",
        "count(same(row), placed) «is» «few» ¦ count(same(col), placed) «is» «few» ¦ count(same(row), placed) == 1 ¦ count(same(col), placed) <= 1 ¦ count(same(col), !placed) >= 1 ¦ 2 * count(placed) «is» 5 ¦ count(same(value), pick == 1) <= 1 ¦ count(same(row) & red, placed) «is» 1 ¦ red -> placed ¦ true",
    ),
    ("apart", "!visited ¦ !visited ¦ true ¦ true ¦ value != 5 ¦ red || !visited"),
    (
        "once",
        "if(visited, 0, value) ¦ if(visited, 0, abs(value)) ¦ abs(value) * (!visited) - 1 ¦ «number» ¦ red && !visited ¦ if(first, 2, (!visited) + row - prev.row) ¦ -1 - walled",
    ),
    (
        "convoy",
        "max ¦ max ¦ min ¦ any(solutions) ¦ max(solutions, walkers) ¦ min(solutions, steps - 3 * walkers) ¦ «sense»(solutions, 2 * total - steps + 1)",
    ),
    ("toll", "value ¦ 1 ¦ «number» ¦ if(first, 0, abs(value - prev.value)) ¦ if(first || row > prev.row, value, 1)"),
    ("finish", "bottom_right ¦ true ¦ «test» ¦ steps == 3 ¦ «test» && !first ¦ all(red, visited) ¦ red || total > 3"),
    (
        "rambles",
        "«sense» ¦ count(solutions) ¦ count(solutions) % 5 ¦ count(solutions, steps «is» 3) ¦ count(solutions, (total + steps) % 3 == 1) ¦ count(solutions, total «is» value) ¦ count(arg«sense»(solutions, «prize of a route»)) ¦ «sense»(arg«sense»(solutions, «prize of a route»), «prize of a route») ¦ any(solutions, count(visited) > 3)",
    ),
    ("prize of a route", "total ¦ steps ¦ value ¦ total - steps * row ¦ sum(visited, value) ¦ abs(total - 3)"),
    ("figure", "square ¦ diamond ¦ cross"),
    // Pencil puzzles. `part` is the flood that the rules have at hand, and `mark` a truth about what they decide.
    ("is", "== ¦ == ¦ != ¦ < ¦ <= ¦ > ¦ >="),
    ("few", "0 ¦ 1 ¦ 1 ¦ 2 ¦ 2 ¦ 3 ¦ 4 ¦ value ¦ row"),
    ("where", "true ¦ red ¦ value > 1 ¦ top_left ¦ mark ¦ !mark ¦ rim && col > 1 ¦ token == '2'"),
    (
        "flood",
        "group(placed) ¦ group(pick) ¦ group(placed && red) ¦ group(pick + value > 1) ¦ reach(sides & placed) ¦ reach((sides | corners) & room & placed) ¦ reach((right | down) & pick >= here.pick) ¦ reach(hit(sides, placed)) ¦ reach(sides & same(pick * value))",
    ),
    (
        "amount",
        "count(part) ¦ count(part) ¦ count(part) - 1 ¦ count(part, red) ¦ count(part & mark) ¦ count(part - red, value > 0) ¦ sum(part, abs(value)) ¦ sum(part, value) ¦ sum(part, mark + red) ¦ count(part & same(row)) ¦ count(sides & part) ¦ count(part, value == here.value) ¦ max(here | part, value) ¦ label(part) ¦ product(part, 1 + mark)",
    ),
    (
        "grouping",
        "«amount» «is» «few» ¦ «amount» «is» «few» ¦ «few» «is» «amount» ¦ «amount» «is» «amount» ¦ any(part, «where») ¦ any(part - here) ¦ count(part) < 4 ¦ all(part, «where») ¦ all(sides - part, count(part) «is» here.(count(part))) ¦ any(corners, «amount» «is» here.(«amount»)) ¦ count(part) «is» 1 + mark + red ¦ all(part, any(sides & here.part, «where»)) ¦ connected(mark, part | corners) ¦ («grouping» || «grouping»)",
    ),
    (
        "shading",
        "runs(same(col), mark, north) ¦ !runs(same(row), mark, north) ¦ runs(same(col) & (red || !mark), value > 0, north) ¦ runs(room, !mark, north) ¦ product(room, pick + red) «is» «few» ¦ all(hit(right | up, mark), «where») ¦ count(cross(pick) - here, mark) «is» «few» ¦ any(step(pick, 1 - pick), mark) ¦ count(ray(if(mark, right, down), true), mark) «is» «few» ¦ nth(1 + mark, 'a', token) «is text» '2' ¦ any(nth(1 + pick, up, left, corners), mark) ¦ any(toward(if(mark, 'ne', 'w')), red) ¦ connected(room & mark) ¦ connected(mark, «shape») ¦ count(argmax(room, pick)) «is» «few» ¦ count(rook(!mark)) «is» «few» ¦ sum(same(row), pick) «is» sum(same(col), pick * value) ¦ all(«shape», pick + value «is» here.pick) ¦ any(sides, abs(pick - here.pick) «is» 1)",
    ),
    ("is text", "== ¦ !="),
    (
        "drawing",
        "loop ¦ loop ¦ turn ¦ !straight ¦ degree «is» «few» ¦ link(«shape») «is» «few» ¦ count(arm(sides)) «is» «few» ¦ any(arm(right | up), turn) ¦ all(linked, «where») ¦ ways «is text» 'se' ¦ any(sides(ways), ways == here.ways) ¦ connected(degree > 0, linked) ¦ connected(turn, arm(sides)) ¦ connected(true, linked & down | right) ¦ link(linked & red) < 2 ¦ «grouping»",
    ),
    // Boards with an edge list `door`, a list of cells `key` and a list of rectangles `lake`.
    ("size", "header = ['rows', 'cols'], cells = 'numbers' ¦ cells = 'numbers' ¦ cells = 'digits', ragged = 'gap'"),
    (
        "cases",
        "from = 0 }] ¦ count = 'c' }] ¦ from = 2 }], until = '-1' ¦ count = 'm' }], cases = '' ¦ count = 'c' }], until = ''",
    ),
    ("ahead", "right | down ¦ right | down | down_right ¦ ray(right | down, !lake) ¦ down | step(0, 1 + key)"),
    (
        "listed",
        "key ¦ !lake ¦ (key && opens > 1) ¦ (lake -> depth == 1) ¦ any(each(key), row == here.row && opens > 1) ¦ all(each(lake), row2 >= here.row || depth > 1) ¦ any(sides, key)",
    ),
    (
        "tally",
        "1 ¦ if(key, opens, 0) ¦ if(lake, depth, 2) ¦ («listed») ¦ sum(each(key), opens * (col == here.col)) ¦ count(each(door), col2 > here.col) ¦ sum(each(key), count(square(opens))) ¦ sum(each(key), sum(block(opens, 2), col)) ¦ sum(each(key), entry * count(sides, lake && depth == here.opens))",
    ),
    (
        "crossing",
        "true ¦ !door ¦ (door -> toll > 1) ¦ (door -> any(each(key), opens == here.toll)) ¦ (door -> any(each(key), visited && opens == here.toll)) ¦ count(each(key), visited && opens > 1) < 2 ¦ (door -> s >= toll) ¦ (prev.key || !door) ¦ count(each(key), opens <= s) != 1 ¦ «listed»",
    ),
    (
        "demand",
        "true ¦ all(each(key), placed -> opens > 1) ¦ all(each(key), count(sides, placed) <= opens - 1) ¦ sum(each(lake), depth * pick) != 2 ¦ (placed -> count(each(door), placed && row == here.row) <= 1) ¦ (count(each(key)) > 0 -> «sense»(each(key), opens * pick) < 2) ¦ (placed -> «listed») ¦ count(each(key), placed) <= 1",
    ),
    (
        "printed",
        "list(each(door), '{entry}:{toll},{row2} {«tally»}') ¦ list(«listed», '{row} {«tally»}') ¦ grid(«tally», '') ¦ sum(board, «tally») ¦ any(each(lake), «listed»)",
    ),
    // Any number, truth or set, with no regard for where it may stand. `own`, `mine` and `been` are the verb's.
    (
        "N",
        "0 ¦ 1 ¦ 2 ¦ rows ¦ value ¦ value ¦ row ¦ col ¦ own ¦ own ¦ total ¦ («T») ¦ -(«N») ¦ («N» + «N») ¦ («N» - «N») ¦ («N» * «N») ¦ («N» / «N») ¦ («N» % «N») ¦ abs(«N») ¦ «sense»(«N», «N») ¦ if(«T», «N», «N») ¦ here.(«N») ¦ here.(«N») ¦ prev.(«N») ¦ count(«S») ¦ count(«S», «T») ¦ sum(«S», «N») ¦ «sense»(«S», «N»)",
    ),
    (
        "T",
        "true ¦ false ¦ red ¦ top_left ¦ wall(up) ¦ mine ¦ mine ¦ been ¦ («N» < «N») ¦ («N» == «N») ¦ («N» >= «N») ¦ (!«T») ¦ («T» && «T») ¦ («T» || «T») ¦ («T» -> «T») ¦ here.(«T») ¦ prev.(«T») ¦ any(«S», «T») ¦ all(«S», «T»)",
    ),
    (
        "S",
        "here ¦ board ¦ sides ¦ right ¦ down ¦ A1 ¦ «T» ¦ «figure»(«N») ¦ step(«N», «N») ¦ leap(1, «N») ¦ block(«N», «N») ¦ reach(«S») ¦ group(«N») ¦ rook(«T») ¦ same(«N») ¦ («S» | «S») ¦ («S» & «S») ¦ (sides - «S») ¦ where(«S», «T») ¦ arg«sense»(«S», «N») ¦ if(«T», «S», «S») ¦ here.(«S») ¦ prev.(«S»)",
    ),
];

/// Rules made from `template`, and a board for them.
pub fn draw(seed: u64, template: &str, depth: usize, sizes: &[(usize, usize)]) -> (String, String) {
    let mut dice = Dice::new(seed);
    let rules = format!("{CELLS}\n{}", expand(&mut dice, template, depth, &mut |_, part| part));
    let (rows, cols) = dice.pick(sizes);
    (rules, dice.grid(rows, cols, &TOKENS, " ") + &dice.walls(rows, cols))
}
