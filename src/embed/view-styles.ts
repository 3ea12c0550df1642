// Imported by the lazy chunks, so that the view styles load with them.
import allViews from '../ui/styles.css?inline';
import { addViewStyles } from './styles.ts';

addViewStyles(allViews);
