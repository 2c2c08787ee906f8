// Finds the nearest obstacle on each side of every cell, and asks those four whether they look.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.StringTokenizer;

public class Main {
    static final int WIDTH = 202, CELLS = WIDTH * WIDTH;
    static final int[] STEPS = {1, WIDTH, -1, -WIDTH, 0};

    /** behind[way][cell] is the first obstacle from which looking that way leads to the cell. */
    static final char[][] behind = new char[4][CELLS];

    static int next(StringTokenizer words) {
        return Integer.parseInt(words.nextToken());
    }

    static boolean isSeen(int cell, int time) {
        for (int way = 0; way < 4; way++) {
            char obstacle = behind[way][cell];
            if (obstacle != '#' && (obstacle - '0' + time) % 4 == way) return true;
        }
        return false;
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        int rows = next(new StringTokenizer(reader.readLine()));
        StringTokenizer ends = new StringTokenizer(reader.readLine());
        int entrance = next(ends) * WIDTH + next(ends), exit = next(ends) * WIDTH + next(ends);
        char[] house = new char[CELLS];
        Arrays.fill(house, '#');
        for (int row = 1; row <= rows; row++) {
            String line = reader.readLine().trim();
            line.getChars(0, line.length(), house, row * WIDTH + 1);
        }

        for (int way = 0; way < 4; way++) {
            for (int index = 0; index < CELLS; index++) {
                int cell = STEPS[way] > 0 ? index : CELLS - 1 - index;
                behind[way][cell] = house[cell] == '.' ? behind[way][cell - STEPS[way]] : house[cell];
            }
        }

        int[] queue = new int[CELLS * 4], times = new int[CELLS * 4];
        boolean[] reached = new boolean[CELLS * 4];
        queue[0] = entrance;
        for (int head = 0, tail = 1; head < tail; head++) {
            if (queue[head] == exit) {
                System.out.println(times[head]);
                return;
            }
            for (int step : STEPS) {
                int cell = queue[head] + step, time = times[head] + 1, state = cell * 4 + time % 4;
                if (house[cell] != '.' || reached[state] || isSeen(cell, time)) continue;
                reached[state] = true;
                queue[tail] = cell;
                times[tail++] = time;
            }
        }
        System.out.println("GG");
    }
}
