// The fields of the ad editor, in sections.
import type { Field } from '../../../../protocol/campaign-file.ts';
import { TEXT_LIMITS } from '../../../../protocol/creative.ts';

export interface FormField {
  field: Field;
  label: string;
  hint?: string;
  placeholder?: string;
  limit?: number;
}

export const CAMPAIGN_FIELDS: FormField[] = [
  { field: 'campaign', label: 'Campaign name' },
  { field: 'budget', label: 'Total budget', hint: 'You are never billed more than this.' },
  { field: 'daily_budget', label: 'Daily budget', hint: 'Give one of the two budgets, or both.' },
];

export const AD_SECTIONS: Record<string, FormField[]> = {
  Creative: [
    { field: 'headline', label: 'Headline', limit: TEXT_LIMITS.headline },
    { field: 'advertiser', label: 'Business name', limit: TEXT_LIMITS.advertiser },
    { field: 'description', label: 'Description', limit: TEXT_LIMITS.description },
    {
      field: 'url',
      label: 'Landing page',
      placeholder: 'https://',
      hint: 'Clicks go straight here, with no tracker.',
    },
  ],
  'Price and dates': [
    { field: 'cpm', label: 'Price per 1,000 views', hint: 'The more exact of the two prices.' },
    { field: 'cpc', label: 'Or price per click' },
    { field: 'start', label: 'First day', hint: 'Days are UTC.' },
    { field: 'end', label: 'Last day', hint: 'Flights of 14 days or more pace best.' },
  ],
  Audience: [
    { field: 'topics', label: 'Topics', hint: 'Any one of them fits. None means everyone.' },
    {
      field: 'not_topics',
      label: 'Never with these topics',
      hint: 'People with any of them never see it.',
    },
    {
      field: 'keywords',
      label: 'Keywords',
      placeholder: 'night train; sleeper',
      hint: 'Matched with recent searches, on the device.',
    },
    { field: 'countries', label: 'Countries', placeholder: 'DE; FR' },
    { field: 'languages', label: 'Languages', placeholder: 'de; en' },
    {
      field: 'schedule',
      label: 'Hours',
      placeholder: 'Mon-Fri 08:00-17:00',
      hint: 'In the viewer’s own time.',
    },
  ],
  'Frequency and conversions': [
    { field: 'cap_day', label: 'Views a day, per device' },
    { field: 'cap_week', label: 'Views a week, per device' },
    { field: 'cap_total', label: 'Views in all, per device' },
    {
      field: 'conversion_url',
      label: 'Conversion page',
      placeholder: '/thanks*',
      hint: 'Counts within 30 days of a click.',
    },
  ],
};
