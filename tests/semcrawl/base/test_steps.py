from semcrawl.base.steps import finish, in_lockstep


def counting(name, steps, log):
    for step in range(steps):
        log.append(f"{name}{step}")
        yield
    return name


def test_tasks_take_each_step_together_and_their_results_keep_their_order():
    log = []
    tasks = [counting("a", 3, log), counting("b", 0, log), counting("c", 2, log)]
    assert in_lockstep(tasks) == ["a", "b", "c"]
    assert log == ["a0", "c0", "a1", "c1", "a2"]


def test_one_task_is_run_to_its_end():
    assert finish(counting("a", 2, log := [])) == "a"
    assert log == ["a0", "a1"]
