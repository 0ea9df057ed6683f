export const metadata = { title: 'lipstream with the OpenAI Agents SDK', icons: 'data:,' };

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body style={{ font: '1rem system-ui', display: 'grid', gap: '1rem', justifyItems: 'center' }}>{children}</body>
    </html>
  );
}
