// A Letterpile bot to start from: it takes the letter that does the most for the words that it can still make.
//
//     letterpile bot --check --sandbox greedy.rs
use std::io::BufRead;

struct Word {
    needs: u64, // Bit i stands for the i-th letter of the pile.
    score: f64,
}

/// What a hand may come to: each word's score, halved for every letter that it still lacks.
fn promise(words: &[Word], hand: u64, left: u64) -> f64 {
    let within_reach = words.iter().filter(|word| word.needs & !(hand | left) == 0);
    within_reach.map(|word| word.score * 0.5f64.powi((word.needs & !hand).count_ones() as i32)).sum()
}

fn main() {
    let input = std::io::stdin();
    let mut lines = input.lock().lines().map(Result::unwrap);

    // The deal: "N Q", the pile, then Q lines of "WORD score".
    let word_count: usize = lines.next().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
    let pile: Vec<char> = lines.next().unwrap().replace(' ', "").chars().collect();
    let letters_in = |text: &str| (0..pile.len()).filter(|&i| text.contains(pile[i])).fold(0u64, |set, i| set | 1 << i);
    let mut words = Vec::new();
    for line in lines.by_ref().take(word_count) {
        let (word, score) = line.split_once(' ').unwrap();
        words.push(Word { needs: letters_in(word), score: score.parse().unwrap() });
    }

    // One line for each turn, until the match ends: the pile, my hand, theirs, and the milliseconds left.
    for line in lines {
        let fields: Vec<&str> = line.split(' ').collect();
        let (left, mine, theirs) = (letters_in(fields[0]), letters_in(fields[1]), letters_in(fields[2]));
        let margin = |letter: char| {
            let taken = letters_in(&letter.to_string());
            promise(&words, mine | taken, left ^ taken) - promise(&words, theirs, left ^ taken)
        };
        let mut offered = fields[0].chars();
        let first = offered.next().unwrap();
        let second = offered.next().unwrap_or(first);
        // To debug, write to standard error: eprintln!("the pile is {}", fields[0]);
        println!("{}", if margin(second) > margin(first) { second } else { first });
    }
}
