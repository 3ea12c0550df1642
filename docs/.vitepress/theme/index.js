import './brand.css';

export { default } from 'vitepress/theme-without-fonts';
