"""A Letterpile bot to start from: it takes the letter that does the most for the words that it can still make.

    letterpile bot --check --exec "python3 greedy.py"
"""
lines = open(0, encoding="utf-8")
answers = open(1, "w", encoding="utf-8")

# The deal: "N Q", the pile, then Q lines of "WORD score".
word_count = int(next(lines).split()[1])
next(lines)
words = [(set(word), int(score)) for word, score in (next(lines).split() for _ in range(word_count))]


def promise(hand: str, left: str) -> float:
    """What a hand may come to: each word's score, halved for every letter that it still lacks."""
    held, within_reach = set(hand), set(hand + left)
    return sum(score * 0.5 ** len(word - held) for word, score in words if word <= within_reach)


# One line for each turn, until the match ends. An empty hand is "-", which no word needs.
for line in lines:
    pile, mine, theirs, milliseconds_left = line.split()[:4]

    def margin(letter: str) -> float:
        left = pile.replace(letter, "")
        return promise(mine + letter, left) - promise(theirs, left)

    # To debug, write to standard error: print("the pile is", pile, file=sys.stderr), after import sys.
    print(max(pile[:2], key=margin), file=answers, flush=True)  # Without the flush, it is never sent.
