// A panic that is caught, and one that ends the program.
#[inline(never)]
fn explode(number: usize) {
    assert!(number == 0);
}

fn main() {
    let count = std::env::args().count();
    println!("{}", std::panic::catch_unwind(|| explode(count)).is_err());
    explode(count - 1);
    explode(count);
}
