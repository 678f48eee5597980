val blocks = ArrayList<IntArray>()
var garbage = IntArray(0)

fun descend(depth: Int): Int = if (depth == 0) 0 else descend(depth - 1) + 1

fun main() {
    when (readLine()) {
        "c" -> error("on purpose")
        "g" -> repeat(1000) { blocks.add(IntArray(250000)) }
        "b" -> {
            blocks.add(IntArray(50000000) { 1 })
            repeat(400) { garbage = IntArray(250000) }
        }
        "r" -> descend(1000000)
        "t" -> kotlin.concurrent.thread { descend(1000) }.join()
    }
    println(answer())
}
