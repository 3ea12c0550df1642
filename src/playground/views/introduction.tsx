import { Icon } from '../../ui/controls/icon.tsx';
import { Prose } from '../../ui/controls/prose.tsx';
import { type Lesson, LESSONS } from '../lessons/index.ts';
import { getLessonFragment, type Workspace } from '../workspace/workspace.ts';

const DRAFT_LINK = (
  <a class="k-button k-quiet" href="#">
    My program
  </a>
);

function LessonCard({ lesson }: { lesson: Lesson }) {
  const index = LESSONS.findIndex(({ id }) => id === lesson.id);
  const [previous, next] = [LESSONS[index - 1], LESSONS[index + 1]];
  return (
    <section class="k-introduction" aria-label="Lesson" tabIndex={0}>
      <div class="k-introduction-head">
        <div>
          <p class="k-aside">
            Lesson {index + 1} of {LESSONS.length}
            <span class="k-wide-only"> · {lesson.group}</span>
          </p>
          <h2>
            <Prose text={lesson.title} />
          </h2>
        </div>
        {DRAFT_LINK}
        {previous && (
          <a
            class="k-button"
            href={getLessonFragment(previous)}
            aria-label="Previous lesson"
            title="Previous lesson"
          >
            <Icon name="left" />
          </a>
        )}
        {next && (
          <a class="k-button" href={getLessonFragment(next)} aria-label="Next lesson" title="Next lesson">
            <Icon name="right" />
          </a>
        )}
      </div>
      {lesson.text.map((paragraph) => (
        <p key={paragraph}>
          <Prose text={paragraph} />
        </p>
      ))}
    </section>
  );
}

/** The header above the editor: a lesson's text, a shared-program notice, or a load error. */
export function Introduction({ workspace: { kind, lesson, errorMessage } }: { workspace: Workspace }) {
  if (lesson) return <LessonCard lesson={lesson} />;
  if (errorMessage) {
    return (
      <p class="k-introduction" role="alert">
        {errorMessage} Here is your own program instead.
      </p>
    );
  }
  if (kind !== 'link') return null;
  return (
    <section class="k-introduction" aria-label="Shared program">
      <div class="k-introduction-head">
        <h2>A shared program</h2>
        {DRAFT_LINK}
      </div>
      <p>
        It came from a link, and does nothing until you press Run. It is kept apart from your own program and
        files.
      </p>
    </section>
  );
}
