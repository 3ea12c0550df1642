import { Dialog } from '../../ui/controls/dialog.tsx';
import { Prose } from '../../ui/controls/prose.tsx';
import { type Lesson, LESSONS } from '../lessons/index.ts';
import { getLessonFragment } from '../workspace/workspace.ts';

export function LessonPicker({ current, onClose }: { current: Lesson | undefined; onClose: () => void }) {
  return (
    <Dialog title="Lessons" isWide onClose={onClose}>
      <p class="k-aside">Each is a short program to run and change. Your own program stays as you left it.</p>
      <div class="k-lesson-groups">
        {[...Map.groupBy(LESSONS, ({ group }) => group)].map(([group, lessons]) => (
          <section key={group}>
            <h3>{group}</h3>
            <ul>
              {lessons.map((lesson) => (
                <li key={lesson.id}>
                  <a
                    href={getLessonFragment(lesson)}
                    aria-current={lesson.id === current?.id}
                    onClick={onClose}
                  >
                    <span aria-hidden="true">{LESSONS.indexOf(lesson) + 1}</span>
                    <span>
                      <Prose text={lesson.title} />
                    </span>
                  </a>
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
