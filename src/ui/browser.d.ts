// What browsers offer beyond the standard types of a page.

interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
}

interface FileSystemHandle {
  queryPermission?(options: { mode: 'read' }): Promise<PermissionState>;
  requestPermission?(options: { mode: 'read' | 'readwrite' }): Promise<PermissionState>;
}

interface Window {
  showDirectoryPicker?(options: {
    id: string;
    mode: 'read' | 'readwrite';
  }): Promise<FileSystemDirectoryHandle>;
  showSaveFilePicker?(options: { suggestedName: string }): Promise<FileSystemFileHandle>;
}

interface Navigator {
  /** In GiB. */
  readonly deviceMemory?: number;
}

/** Only in a worker. */
interface FileSystemFileHandle {
  createSyncAccessHandle(): Promise<{
    read(into: ArrayBufferView, options: { at: number }): number;
    write(from: ArrayBufferView, options: { at: number }): number;
    close(): void;
  }>;
}
