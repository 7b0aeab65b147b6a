// A Letterpile bot to start from: it takes the letter that does the most for the words that it can still make.
//
//     letterpile bot --check --sandbox Main.java
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

public class Main {
  static String[] pile;
  static long[] needs; // For each word: bit i stands for the i-th letter of the pile.
  static double[] scores;

  static long lettersIn(String text) {
    long set = 0;
    for (int place = 0; place < pile.length; place++) {
      if (text.contains(pile[place])) set |= 1L << place;
    }
    return set;
  }

  // What a hand may come to: each word's score, halved for every letter that it still lacks.
  static double promise(long hand, long left) {
    double total = 0;
    for (int word = 0; word < needs.length; word++) {
      long lacks = needs[word] & ~hand;
      if ((lacks & ~left) == 0) total += Math.scalb(scores[word], -Long.bitCount(lacks));
    }
    return total;
  }

  static double margin(long letter, long left, long mine, long theirs) {
    return promise(mine | letter, left ^ letter) - promise(theirs, left ^ letter);
  }

  public static void main(String[] arguments) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream answers = new PrintStream(System.out, true, "UTF-8"); // It flushes each line.

    // The deal: "N Q", the pile, then Q lines of "WORD score".
    int wordCount = Integer.parseInt(lines.readLine().split(" ")[1]);
    pile = lines.readLine().split(" ");
    needs = new long[wordCount];
    scores = new double[wordCount];
    for (int word = 0; word < wordCount; word++) {
      String[] fields = lines.readLine().split(" ");
      needs[word] = lettersIn(fields[0]);
      scores[word] = Long.parseLong(fields[1]);
    }

    // One line for each turn, until the match ends: the pile, my hand, theirs, and the milliseconds left.
    for (String line; (line = lines.readLine()) != null; ) {
      String[] fields = line.split(" ");
      long left = lettersIn(fields[0]), mine = lettersIn(fields[1]), theirs = lettersIn(fields[2]);
      long first = Long.lowestOneBit(left), second = Long.lowestOneBit(left ^ first);
      boolean better = second != 0 && margin(second, left, mine, theirs) > margin(first, left, mine, theirs);
      // To debug, write to standard error: System.err.println("the pile is " + fields[0]);
      answers.println(pile[Long.numberOfTrailingZeros(better ? second : first)]);
    }
  }
}
