package contest.round1;

import java.util.ArrayList;
import java.util.Arrays;

/* Not public class Decoy. */
class Outer {
    public class Inner {}
}

@SuppressWarnings({"public class Decoy"})
public final class AnyName {
    static ArrayList<int[]> blocks = new ArrayList<>();
    static int[] garbage;

    static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    static void grow() {
        for (int i = 0; i < 1000; i++)
            blocks.add(new int[250000]);
    }

    public static void main(String[] arguments) throws Exception {
        int task = System.in.read();
        if (task == 'c')
            throw new IllegalStateException("on purpose");
        if (task == 'b') {
            blocks.add(new int[50000000]);
            Arrays.fill(blocks.get(0), 1);
            for (int i = 0; i < 400; i++)
                garbage = new int[250000];
        }
        if (task == 'r')
            descend(1000000);
        if (task == 't' || task == 'g') {
            Runnable work = task == 'g' ? AnyName::grow : () -> descend(1000);
            Thread thread = new Thread(null, work, "", 1 << 26);
            thread.start();
            thread.join();
        }
        System.out.println(Helper.answer());
    }
}
