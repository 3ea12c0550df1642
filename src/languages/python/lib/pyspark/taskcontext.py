from kindling import task


class TaskContext:
    """Information about the running task."""

    @classmethod
    def get(cls) -> TaskContext | None:
        return task.current_task and cls()

    def partitionId(self) -> int:
        return task.get_current_task().context.partitionId()

    def stageId(self) -> int:
        return task.get_current_task().context.stageId()

    def attemptNumber(self) -> int:
        return task.get_current_task().context.attemptNumber()

    def taskAttemptId(self) -> int:
        return task.get_current_task().context.taskAttemptId()
