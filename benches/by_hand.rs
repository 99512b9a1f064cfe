//! The yardstick of `speed.py`: the mine and the wall-less robot as a contestant would write them, with no checks, no
//! solution and no proof. `by_hand mine FILE` or `by_hand robot FILE`.

fn mine(text: &[u8]) {
    let mut lines = text.split(|&byte| byte == b'\n');
    let header = String::from_utf8_lossy(lines.next().unwrap()).into_owned();
    let [rows, cols, k] = header.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<usize>>()[..] else {
        panic!("no header")
    };
    let grid = |row: usize| &text[header.len() + 1 + row * (cols + 1)..][..cols];
    let mut gold = vec![0i32; (rows + 1) * (cols + 1)];
    for row in 0..rows {
        let (above, own) = gold[row * (cols + 1)..].split_at_mut(cols + 1);
        let mut run = 0;
        for ((own, above), &cell) in own[1..].iter_mut().zip(&above[1..]).zip(grid(row)) {
            run += i32::from(cell == b'g');
            *own = above + run;
        }
    }
    let all = gold[gold.len() - 1];
    let mut least = all;
    for row in 0..rows {
        let [top, bottom] = [(row + 1).saturating_sub(k), rows.min(row + k)].map(|edge| &gold[edge * (cols + 1)..]);
        for (col, &cell) in grid(row).iter().enumerate() {
            let (left, right) = ((col + 1).saturating_sub(k), cols.min(col + k));
            let lost = bottom[right] - bottom[left] - top[right] + top[left];
            least = least.min(lost | -i32::from(cell != b'.') & i32::MAX);
        }
    }
    println!("{}", all - least);
}

fn robot(text: &[u8]) {
    let (mut best, mut col, mut coin, mut before) = (Vec::<(i32, i32)>::new(), 0, 0, (0, 0));
    for &byte in text {
        if byte.is_ascii_digit() {
            coin = coin * 10 + i32::from(byte - b'0');
            continue;
        }
        if col == best.len() {
            best.push(before);
        }
        let (most, least) = if col == 0 { best[0] } else { (best[col].0.max(before.0), best[col].1.min(before.1)) };
        before = (most + coin, least + coin);
        best[col] = before;
        (col, coin) = (if byte == b'\n' { 0 } else { col + 1 }, 0);
    }
    println!("{} {}", before.0, before.1);
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::fs::read(&arguments[2]).unwrap();
    if arguments[1] == "mine" { mine(&text) } else { robot(&text) }
}
