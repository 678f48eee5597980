:- ensure_loaded(helper).
:- initialization(main).

descend(0, 0) :- !.
descend(Depth, Count) :- Less is Depth - 1, descend(Less, Below), Count is Below + 1.

perform(c) :- throw(on_purpose).
perform(g) :- numlist(1, 40000000, Numbers), last(Numbers, _).
perform(b) :- functor(Block, block, 25000000), arg(1, Block, 1).
perform(r) :- descend(1000000, _).
perform(t) :- thread_create(descend(1000, _), Thread), thread_join(Thread).
perform(a).

main :- get_char(Task), perform(Task), answer(Answer), writeln(Answer).
