// Counts the trees in a rectangle with prefix sums, and searches breadth first.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;

public class Main {
    static final int[][] MOVES = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, 1}};

    static int size;
    static int[][] trees;

    static boolean isClear(int top, int left, int bottom, int right) {
        if (top < 0 || left < 0 || bottom >= size || right >= size) return false;
        return trees[bottom + 1][right + 1] + trees[top][left]
                == trees[top][right + 1] + trees[bottom + 1][left];
    }

    /** Gives row, column, and 1 if vertical. */
    static int[] find(String field, char letter) {
        int first = field.indexOf(letter), centre = field.indexOf(letter, first + 1);
        return new int[] {centre / size, centre % size, centre - first == 1 ? 0 : 1};
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        size = Integer.parseInt(reader.readLine().trim());
        trees = new int[size + 1][size + 1];
        StringBuilder field = new StringBuilder();
        for (int row = 0; row < size; row++) {
            String line = reader.readLine().trim();
            field.append(line);
            for (int column = 0, inRow = 0; column < size; column++) {
                if (line.charAt(column) == '1') inRow++;
                trees[row + 1][column + 1] = trees[row][column + 1] + inRow;
            }
        }

        int[] start = find(field.toString(), 'B'), goal = find(field.toString(), 'E');
        boolean[][][] reached = new boolean[size][size][2];
        int[][][] moves = new int[size][size][2];
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        queue.add(start);
        reached[start[0]][start[1]][start[2]] = true;
        while (!queue.isEmpty()) {
            int[] log = queue.poll();
            for (int[] move : MOVES) {
                int row = log[0] + move[0], column = log[1] + move[1], vertical = log[2] ^ move[2];
                int high = vertical | move[2], wide = (1 - vertical) | move[2];
                if (!isClear(row - high, column - wide, row + high, column + wide)) continue;
                if (reached[row][column][vertical]) continue;
                reached[row][column][vertical] = true;
                moves[row][column][vertical] = moves[log[0]][log[1]][log[2]] + 1;
                queue.add(new int[] {row, column, vertical});
            }
        }
        System.out.println(moves[goal[0]][goal[1]][goal[2]]);
    }
}
