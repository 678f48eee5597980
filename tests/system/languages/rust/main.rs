mod helper;

fn descend(depth: u32) -> u32 {
    let one = 1;
    if depth == 0 { 0 } else { descend(depth - 1) + unsafe { std::ptr::read_volatile(&one) } }
}

fn main() {
    let mut task = String::new();
    std::io::stdin().read_line(&mut task).unwrap();
    let mut blocks = Vec::new();
    match task.trim() {
        "c" => panic!("on purpose"),
        "g" => (0..1000).for_each(|_| blocks.push(vec![1u8; 1000000])),
        "b" => blocks.push(vec![1u8; 200000000]),
        "r" => assert!(descend(1000000) > 0),
        "t" => assert!(std::thread::spawn(|| descend(1000)).join().is_ok()),
        _ => {}
    }
    eprintln!("{:?}", blocks.last().map(|block| block.as_ptr()));
    println!("{}", helper::answer());
}
